from pathlib import Path

TEST_GAMES = Path(__file__).parents[1] / "fixtures" / "games"
"""Every game that exists only for tests, in one folder for each set that is served together."""
