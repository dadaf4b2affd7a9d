"""Putting the site together, running it, and stopping it without losing an answer."""

import dataclasses
import gc
import logging
import socket
import time
from collections.abc import Callable, Iterable
from typing import Any

import gevent
from flask import Flask
from gevent.event import Event
from prometheus_client import make_wsgi_app
from werkzeug.middleware.proxy_fix import ProxyFix

from turnery.modules import Catalog
from turnery.modules.copies import Copies
from turnery.site.app import create_app
from turnery.site.server.listener import HttpServer, address_of, allow_many_sockets, listen
from turnery.site.server.logs import configure_logs
from turnery.site.server.workers import Supervisor, stop_signal, supervise
from turnery.site.services import Services
from turnery.site.settings import Settings, StartupError, stored_secret_key
from turnery.site.sockets.gateway import Gateway
from turnery.storage.database import Database, DatabaseError
from turnery.tables.bus import BusError, open_bus

log = logging.getLogger(__name__)

_DRAIN_SECONDS = 10
_Application = Callable[[dict[str, Any], Any], Iterable[bytes]]


def serve(settings: Settings, on_ready: Callable[[str], None]) -> None:
    """Run the site until SIGTERM. `on_ready` is given its address once it answers."""
    configure_logs(settings.log_level)
    allow_many_sockets()
    listener = listen(settings.host, settings.port)
    address = address_of(listener)
    settings = dataclasses.replace(settings, port=listener.getsockname()[1])
    if settings.smtp and not settings.public_url:
        log.warning("Without --public-url, links in mail lead to %s", settings.site_url)
    if settings.workers == 1:
        _work(settings, listener, 0, stop_signal(), lambda: on_ready(address))
    else:
        _open_database(settings).close()  # migrate once, and fail before any worker is started
        supervise(settings, listener, lambda: on_ready(address))


def work_for(supervisor: Supervisor) -> int:
    """Be one of several workers. Gives the exit status."""
    configure_logs(supervisor.settings.log_level)
    stopping = stop_signal()
    gevent.spawn(supervisor.wait_for_dismissal).link(lambda waiting: stopping.set())
    number = supervisor.worker_number
    try:
        _work(supervisor.settings, supervisor.listener, number, stopping, supervisor.report)
    except StartupError as error:
        log.error("%s", error, extra={"worker": number})
        supervisor.report(str(error))
        return 1
    return 0


def build_services(settings: Settings) -> Services:
    """Open the database, the games and the bus. No background work is started yet."""
    database = _open_database(settings)
    try:
        bus = open_bus(settings.redis, database)
        # Processes that share a database may each have a data folder of their own.
        key = database.secret_key() if settings.database else stored_secret_key(settings.data)
        copies = Copies(settings.data, settings.run)
    except (BusError, OSError) as error:
        raise StartupError(str(error)) from error
    catalog = Catalog(settings.games, copies)
    for name, problem in catalog.errors.items():
        log.error("A game was left out: %s", problem, extra={"game": name})
    return Services(
        settings=dataclasses.replace(settings, secret_key=settings.secret_key or key),
        database=database,
        catalog=catalog,
        bus=bus,
    )


def _open_database(settings: Settings) -> Database:
    try:
        database = Database.open(settings.data, settings.database)
        database.upgrade()
    except DatabaseError as error:
        raise StartupError(str(error)) from error
    return database


def _work(
    settings: Settings,
    listener: socket.socket,
    number: int,
    stopping: Event,
    on_ready: Callable[[], None],
) -> None:
    services = build_services(settings)
    app = create_app(services)
    gateway = Gateway(app, services)
    server = HttpServer(listener, _as_visitors_see_it(app, settings), shared=settings.workers > 1)
    if settings.metrics:
        _serve_metrics(settings.metrics, number)
    services.tables.open(services.settings.keep_replays)
    services.notices.courier.start()
    services.tournaments.director.start()
    gc.freeze()  # what start-up made is here to stay, so collections need not walk it
    gc.set_threshold(10_000)  # at the usual 700, collections mostly walk moves that are in flight
    server.start()
    log.info("Serving", extra={"worker": number})
    on_ready()
    stopping.wait()

    log.info("Stopping")
    server.close()
    gateway.stopping = True
    deadline = time.monotonic() + _DRAIN_SECONDS
    while (server.requests_running or gateway.events_running) and time.monotonic() < deadline:
        gevent.sleep(0.02)
    gateway.close()
    services.notices.courier.stop()
    services.tournaments.director.stop()
    services.tables.close()
    services.bus.close()
    services.database.close()


def _as_visitors_see_it(app: Flask, settings: Settings) -> _Application:
    """Undo what a reverse proxy does to a request's address, scheme and host."""

    def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        if settings.public_url:
            environ["wsgi.url_scheme"], environ["HTTP_HOST"] = settings.public_url.split("://")
        return app(environ, start_response)

    if settings.trusted_proxies:
        return ProxyFix(application, x_for=settings.trusted_proxies, x_proto=1, x_host=1)
    return application


def _serve_metrics(address: str, worker: int) -> None:
    host, _colon, port = address.rpartition(":")
    listener = listen(host, int(port) and int(port) + worker)
    HttpServer(listener, make_wsgi_app()).start()
    log.info("Metrics are at %s/metrics", address_of(listener), extra={"worker": worker})
