"""Processes, files, the cache and threads. Nothing here knows about grading."""
