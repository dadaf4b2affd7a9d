"""The studio's own refusal."""


class StudioError(Exception):
    """The studio cannot do what it was asked. The text tells the author why."""
