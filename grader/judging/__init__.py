"""A worker's replies to verdicts and points."""
