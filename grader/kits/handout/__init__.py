"""Makes the notebook that students get from the reference notebook."""
