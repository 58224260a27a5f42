"""Reads Python without running it: what a name needs, what is forbidden, and where its thresholds lie."""
