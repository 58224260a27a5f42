"""Drafts a spec from a solution, by running its example calls and trying it. `drafter.py` has the steps in order."""
