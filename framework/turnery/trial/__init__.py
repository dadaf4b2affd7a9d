"""Tries a game's files before they are trusted: for a reload, `preflight` and the studio."""

from turnery.trial.faults import Fault
from turnery.trial.run import Trial

__all__ = ["Fault", "Trial"]
