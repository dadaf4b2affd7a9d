"""Bots at a table: their levels, the processes in which they think, and the time that they get."""
