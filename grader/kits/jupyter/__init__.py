"""The `%check` cells of a handout."""
