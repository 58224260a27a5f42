"""What both searches are made of: the one over the reference when a suite is built, and the one over a submission."""
