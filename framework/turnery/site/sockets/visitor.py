"""One connected socket, as the site sees it."""

from dataclasses import dataclass, field

from turnery.site.api.access import Caller
from turnery.site.sockets.wire import Wire


@dataclass(slots=True, eq=False)
class Visitor:
    sid: str
    wire: Wire
    caller: Caller
    login: int | None
    tables: set[str] = field(default_factory=set)
    gone: bool = False
