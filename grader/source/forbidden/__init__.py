"""Reads the code that a student's function uses for what a problem forbids or requires, before it runs."""
