"""One connected socket, as the site sees it."""

from dataclasses import dataclass, field

from turnery.site.sockets.connection import Connection
from turnery.site.table.access import Caller


@dataclass(slots=True, eq=False)
class Visitor:
    sid: str
    connection: Connection
    caller: Caller
    login: int | None
    tables: set[str] = field(default_factory=set)  # an index, kept by the broadcasts that have it
    is_hidden: bool = False  # its page is in a tab that nobody sees
    gone: bool = False
