"""Clues and guesses are for people."""

SEARCH = False
