"""The one form in which every problem of a configuration file is reported."""


class ConfigError(Exception):
    """A file, or a choice of options, that has no sensible reading."""

    def __init__(self, message: str, path: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.path = path
        """The keys that lead to the fault."""


def report(file: str, where: str, cause: str) -> str:
    """`FILE: WHERE: CAUSE` on one line, whatever characters the file's keys hold."""
    line = f"{file}: {where}: {cause}"
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in line)
