from support.records import game, site  # noqa: F401
