"""What can go wrong with the database itself."""


class DatabaseError(Exception):
    """The database cannot be used. The text tells the operator why."""


class DatabaseUnavailable(DatabaseError):
    """It is down, full or too busy. A write that ends in this may or may not have been stored."""


class Conflict(Exception):
    """Someone else changed the same thing first. Nothing was stored: read again and retry."""


class Locked(DatabaseUnavailable):
    """Another transaction held a lock for too long. Nothing was stored."""
