"""The data that passes between the stages: suites, submissions, failures and results."""
