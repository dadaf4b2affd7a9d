"""Mothlight: a word game of double meanings, for two teams."""
