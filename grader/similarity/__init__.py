"""Finds pairs of students who share unusual code. It reads code, and changes no result."""
