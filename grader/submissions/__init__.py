"""Files to Submissions, without running any of them."""
