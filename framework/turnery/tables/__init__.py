"""Running tables."""
