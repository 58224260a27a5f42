"""The one process that imports a reference, and how the grader talks to it."""
