"""Lucky Numbers, an unofficial version of the game by Michael Schacht."""
