"""Where sockets connect, and where each of their events is checked and answered."""

import re
from collections import Counter
from collections.abc import Callable

import gevent
from flask import Flask, request

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.site.accounts.identity import (
    LANGUAGE_COOKIE,
    LOGIN_COOKIE,
    bearer_token,
    choose_language,
)
from turnery.site.accounts.service import LOGINS_TOPIC
from turnery.site.server import metrics
from turnery.site.services import Services
from turnery.site.sockets.connection import Connection, Event, SocketServer
from turnery.site.sockets.lobby import LobbyNews
from turnery.site.sockets.notices import NoticeNews
from turnery.site.sockets.subscriptions import Subscriptions
from turnery.site.sockets.visitor import Visitor
from turnery.site.table import commands
from turnery.site.table.access import Caller
from turnery.site.web import limits, payload
from turnery.site.web.payload import Body
from turnery.site.web.refusals import explain
from turnery.storage.accounts import Login
from turnery.storage.database import DatabaseUnavailable
from turnery.tables.background import attempt
from turnery.views.i18n.translations import LANGUAGES

_ROUND_SECONDS = 3
_LOGINS_PER_QUERY = 500
_EVENT = re.compile(r"2(?:/,)?([0-9]{0,15})")
_CONNECT_OR_DISCONNECT = re.compile(r"[01](?:/[^,{]*,?)?(\{.*)?", re.DOTALL)


class Gateway:
    """Flask-SocketIO connects each socket; its events are then answered here, one at a time.

    They bypass the library's dispatch, which would cost a Flask context for each move, leave an
    unreadable event unanswered, and let a client call the handler named "connect".
    """

    def __init__(self, app: Flask, services: Services) -> None:
        self.events_running = 0
        self.stopping = False
        self._services = services
        self._visitors: dict[Connection, Visitor] = {}
        self._addresses: dict[Connection, str] = {}
        self._open: Counter[int | str] = Counter()
        self._presence = services.presence
        self._subscriptions = Subscriptions(services)
        self._lobby = LobbyNews(services.bus)
        self._notices = NoticeNews(services.bus, self._visitors.values())
        self._handlers: dict[str, Callable[[Visitor, Body], Body]] = {
            "watch": self._subscriptions.watch,
            "unwatch": self._subscriptions.unwatch,
            "lobby": self._lobby.subscribe,
            "notices": self._notices.subscribe,
        }
        settings = services.settings
        self._server = SocketServer(app, self, settings.public_url, settings.offers_long_polling)
        services.bus.subscribe(LOGINS_TOPIC, lambda message: self._end_logins(message["logins"]))
        metrics.SOCKETS.set_function(lambda: len(self._addresses))
        self._rounds = gevent.spawn(self._make_rounds)

    def close(self) -> None:
        """Hang up on everybody, so that they reconnect to another process or the next one."""
        self._rounds.kill()
        for visitor in self._visitors.values():
            visitor.connection.deliver(Event("goodbye", {"reason": "restart"}))
        self._server.drop_all()
        self._presence.close()

    def admit(self, connection: Connection, address: str) -> str | None:
        try:
            self._services.limits.check(limits.CONNECT, address)
            self._services.limits.check_count(self._open[address], limits.SOCKETS_PER_ADDRESS)
        except Refusal as refusal:
            metrics.REFUSALS.labels(refusal.code).inc()
            return str(refusal)
        self._addresses[connection] = address
        self._open[address] += 1
        return None

    def release(self, connection: Connection) -> None:
        self._count_out(self._addresses.pop(connection))

    def connect(self, connection: Connection, sid: str, auth: Body | None) -> Body | None:
        caller = Caller(None, request.remote_addr or "", "en")
        try:
            self._services.limits.check(limits.CONNECT, caller.address)
            login = self._login(auth or {})
            caller.user = login.user if login else None
            caller.language = _language(auth or {}, caller)
            if login:
                self._services.limits.check_count(
                    self._open[login.user.id], limits.SOCKETS_PER_USER
                )
        except Exception as error:
            reason: Body = explain(self._services, error, caller)[0]["error"]
            return reason
        if not connection.closed:
            self._visitors[connection] = Visitor(
                sid, connection, caller, login.id if login else None
            )
            if login:
                self._open[login.user.id] += 1
        return None

    def _login(self, auth: Body) -> Login | None:
        authenticate = self._services.accounts.authenticate
        token = auth["token"] if auth.get("token") is not None else bearer_token()
        if token is None:
            return authenticate(request.cookies.get(LOGIN_COOKIE))
        if login := authenticate(token):
            return login
        raise Refusal("unauthorized", _("This token is not valid."))

    def disconnect(self, connection: Connection) -> None:
        if visitor := self._visitors.pop(connection, None):
            visitor.gone = True
            self._lobby.remove(visitor)
            self._notices.remove(visitor)
            for table_id in list(visitor.tables):
                self._subscriptions.leave(visitor, table_id)
            if visitor.caller.user:
                self._count_out(visitor.caller.user.id)

    def _count_out(self, key: int | str) -> None:
        self._open[key] -= 1
        if not self._open[key]:
            del self._open[key]

    def receive(self, connection: Connection, text: str) -> None:
        visitor = self._visitors.get(connection)
        if visitor and (event := _EVENT.match(text)):
            self.events_running += 1
            try:
                answer = self._answer(visitor, text[event.end() :])
            finally:
                self.events_running -= 1
            if event[1]:
                visitor.connection.acknowledge(event[1], answer)
        elif _is_connect_or_disconnect(text):
            self._server.dispatch(connection, text)
        else:
            connection.drop()  # binary, or not Socket.IO: there is no way to answer

    def _answer(self, visitor: Visitor, text: str) -> Body:
        table_id = None
        try:
            if self.stopping:
                raise Refusal("unavailable", _("The site is restarting. Try again shortly."))
            self._services.limits.check(limits.READ, visitor.caller.key)
            name, body = _read_event(text)
            if name in self._handlers:
                if visitor.connection.is_leaving:
                    return {}  # it gave up waiting, and a page drawn for it would delay the rest
                return self._handlers[name](visitor, body)
            if name not in commands.COMMANDS:
                raise Refusal("malformed", _("There is no such event."))
            table_id = payload.required(body, "table", str)
            return commands.run(self._services, name, visitor.caller, table_id, body)
        except Exception as error:
            return explain(self._services, error, visitor.caller, table_id)[0]

    def _make_rounds(self) -> None:
        while True:
            gevent.sleep(_ROUND_SECONDS)
            self._presence.tick()
            self._subscriptions.tidy()
            attempt(self._recheck_logins)

    def _recheck_logins(self) -> None:
        """Catches what no message told of: expiry, a command-line reset, a Redis outage."""
        visitors = [(each, each.login) for each in self._visitors.values() if each.login]
        for start in range(0, len(visitors), _LOGINS_PER_QUERY):
            batch = dict(visitors[start : start + _LOGINS_PER_QUERY])
            try:
                live = self._services.accounts.live_logins(set(batch.values()))
            except DatabaseUnavailable:
                return
            for visitor, login_id in batch.items():
                if login_id in live:
                    visitor.caller.user = live[login_id].user
                else:
                    self._log_out(visitor)

    def _end_logins(self, ended: list[int]) -> None:
        for visitor in [visitor for visitor in self._visitors.values() if visitor.login in ended]:
            self._log_out(visitor)

    def _log_out(self, visitor: Visitor) -> None:
        if not visitor.gone:
            visitor.connection.deliver(Event("goodbye", {"reason": "logged_out"}))
            self._server.disconnect(visitor.sid)
            visitor.connection.drop()


def _read_event(text: str) -> tuple[str, Body]:
    match payload.parse(text):
        case [str(name)]:
            return name, {}
        case [str(name), body]:
            return name, payload.as_body(body)
    raise Refusal("malformed", _("An event has a name and one JSON object."))


def _is_connect_or_disconnect(text: str) -> bool:
    found = _CONNECT_OR_DISCONNECT.fullmatch(text)
    try:
        return bool(found and (not found[1] or isinstance(payload.parse(found[1]), dict)))
    except Refusal:
        return False


def _language(auth: Body, caller: Caller) -> str:
    asked = auth.get("language")
    if isinstance(asked, str) and asked in LANGUAGES:
        return asked
    return choose_language(
        caller.user, request.cookies.get(LANGUAGE_COOKIE), request.headers.get("Accept-Language")
    )
