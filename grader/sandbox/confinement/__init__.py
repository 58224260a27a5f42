"""How Linux confines a worker, and how the fork server watches one."""
