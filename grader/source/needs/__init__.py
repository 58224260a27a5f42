"""Which top-level statements of a submission its function needs, and whether that is certain."""
