"""A game's state machine: read from its PHP, and written as Python."""
