"""Inviting people to a table, and blocking them."""
