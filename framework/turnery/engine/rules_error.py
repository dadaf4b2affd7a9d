"""The errors that tell an author what to change."""


class RulesError(Exception):
    """A game uses the framework wrongly. The text tells its author what to change."""


class StuckError(RulesError):
    """The game has reached a point from which it cannot go on."""
