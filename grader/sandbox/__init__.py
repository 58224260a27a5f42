"""Runs student code in a worker that is given inputs and nothing else. docs/sandbox.md has the claims."""
