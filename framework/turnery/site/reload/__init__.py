"""Putting a game's changed files in service, without a restart."""
