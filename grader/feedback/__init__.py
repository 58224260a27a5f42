"""Outcomes to what a student is told: a counterexample, and true remarks about the pattern."""
