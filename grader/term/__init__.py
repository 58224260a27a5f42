"""Cached results to final ones: marks, late work and what changed. No student's code is run here."""
