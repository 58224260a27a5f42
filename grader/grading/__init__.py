"""One submission on one problem, from the sandbox to a Result."""
