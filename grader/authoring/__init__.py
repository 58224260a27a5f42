"""The commands for writing problems: new, show and check."""
