"""Plays many tables on a site that keeps failing, then checks that nothing was lost."""
