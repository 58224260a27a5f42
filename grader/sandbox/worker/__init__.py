"""What runs inside a worker, beside the student's code."""
