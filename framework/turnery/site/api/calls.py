"""What every route of the JSON API asks of its request."""

from flask import request

from turnery.site.accounts.identity import current_language, current_user
from turnery.site.services import services
from turnery.site.table.access import Caller
from turnery.site.web import limits, payload
from turnery.site.web.payload import Body


def current_caller() -> Caller:
    return Caller(current_user(), request.remote_addr or "", current_language())


def current_reader() -> Caller:
    """The caller, with one read counted against their rate."""
    caller = current_caller()
    services().limits.check(limits.READ, caller.key)
    return caller


def request_body() -> Body:
    request.max_content_length = limits.MAX_BODY + 1
    data = request.get_data()
    return payload.as_body(payload.parse(data)) if data else {}
