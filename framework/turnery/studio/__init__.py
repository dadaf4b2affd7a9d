"""The tools of a game's author."""
