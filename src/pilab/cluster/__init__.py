"""The doctor and the practice cluster."""
