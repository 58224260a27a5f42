"""Problem to Suite. All but `client` runs in the oracle: the one process that imports the reference."""
