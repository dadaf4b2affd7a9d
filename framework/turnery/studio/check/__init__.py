"""`turnery check`: plays seeded games and reads a game's files, looking for faults."""

from turnery.studio.check.cases import Case, covering_cases
from turnery.studio.check.findings import Finding
from turnery.studio.check.run import check_game, load_game

__all__ = ["Case", "Finding", "check_game", "covering_cases", "load_game"]
