"""A started table: its page, commands, JSON, feeds and presence."""
