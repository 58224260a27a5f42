"""A problem and its reference to a suite of inputs and answers. It runs only in the oracle."""
