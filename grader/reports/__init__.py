"""Results to a terminal, JSON, JUnit XML, GitHub Actions, a gradebook or web pages."""
