"""Every student on every problem, on this machine or a cluster."""
