"""Tinker's Fair: a deck-builder for two to four."""
