"""What goes to students or to a platform, and the adapters that run there."""
