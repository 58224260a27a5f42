"""The SPEC argument to exercises, each from a kit, the cache or the oracle."""
