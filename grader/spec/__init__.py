"""YAML to Problem."""
