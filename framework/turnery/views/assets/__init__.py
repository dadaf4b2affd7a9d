"""A game's stylesheet, sprites and other files."""
