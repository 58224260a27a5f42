"""Loads the instructor's code, as written or rewritten to show its rounding and ties. It runs only in the oracle."""
