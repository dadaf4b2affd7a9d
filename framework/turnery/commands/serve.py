"""`turnery serve`: run the site."""

import re
from collections.abc import Callable
from ipaddress import IPv6Address
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

import click

from turnery.commands._mail_options import mail_from_option, require_both, smtp_option
from turnery.commands._options import data_option, database_option, games_option
from turnery.site.notices.push.allow_list import parse_services

_Command = TypeVar("_Command", bound=Callable[..., Any])


def use_gevent() -> None:
    """Make the standard library cooperative. Must run before the site's modules are imported."""
    import gevent
    from gevent import monkey

    gevent.config.track_greenlet_tree = False  # a debugging aid that costs memory per socket
    monkey.patch_all()


def _option(flag: str, *names: str, **details: Any) -> Callable[[_Command], _Command]:
    variable = "TURNERY_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(
        flag, *names, envvar=variable, show_envvar=True, show_default=True, **details
    )


def _url(*schemes: str) -> Callable[[click.Context, click.Parameter, str | None], str | None]:
    def check(context: click.Context, option: click.Parameter, url: str | None) -> str | None:
        if url and not url.lower().startswith(tuple(f"{scheme}://" for scheme in schemes)):
            raise click.BadParameter(f"must start with {' or '.join(f'{s}://' for s in schemes)}")
        scheme, separator, rest = (url or "").partition("://")
        return scheme.lower() + separator + rest or None

    return check


def _origin(context: click.Context, option: click.Parameter, url: str | None) -> str | None:
    """As a browser writes it in its Origin header, to which it is compared letter by letter."""
    if not (url := _url("https", "http")(context, option, url and url.strip())):
        return None
    try:
        parts = urlsplit(url)
        if parts.path.strip("/") or parts.query or parts.fragment or "@" in parts.netloc:
            raise ValueError("must be a scheme and a host only, like https://games.example")
        is_usual = parts.port in (None, {"http": 80, "https": 443}[parts.scheme])
        host = _ascii_host(unquote(parts.hostname or ""))
    except ValueError as error:
        raise click.BadParameter(str(error)) from error
    return f"{parts.scheme}://{host}" + ("" if is_usual else f":{parts.port}")


def _ascii_host(host: str) -> str:
    if ":" in host:
        return f"[{IPv6Address(host).compressed}]"
    if not host.isascii():
        import idna  # Python's own codec has older rules than browsers: it turns ß into ss

        try:
            host = idna.encode(host, uts46=True).decode()
        except idna.IDNAError as error:
            raise ValueError(f"{error}; give the host in its xn-- form") from error
    if not re.fullmatch(r"[\w.-]+", host):
        raise ValueError(f"{host!r} is not a host name")
    return host.lower()


def _address(context: click.Context, option: click.Parameter, text: str | None) -> str | None:
    if not text:
        return None
    host, _colon, port = text.rpartition(":")
    if not port.isdecimal() or int(port) > 65535:
        raise click.BadParameter("must be PORT or HOST:PORT")
    return f"{host.strip('[]') or '127.0.0.1'}:{port}"


def _days(context: click.Context, option: click.Parameter, text: str | None) -> float | None:
    if not text:
        return None
    if not text.replace(".", "", 1).isdecimal() or not float(text):
        raise click.BadParameter("must be a number of days above 0; without it, replays stay")
    return float(text)


def _push_services(context: click.Context, option: click.Parameter, text: str) -> tuple[str, ...]:
    try:
        return parse_services(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


@click.command()
@_option("--host", default="127.0.0.1", help="The address to listen on.")
@_option("--port", default=8000, type=click.IntRange(0, 65535), help="0 takes any free port.")
@data_option
@games_option
@database_option
@_option(
    "--redis",
    metavar="URL",
    callback=_url("redis", "rediss", "unix"),
    help="The Redis through which a site's processes keep each other informed.",
)
@_option("--workers", default=1, type=click.IntRange(1), help="Processes; several need --redis.")
@_option(
    "--sticky-sessions",
    is_flag=True,
    help="A client always reaches the same machine, so long-polling works despite --redis.",
)
@_option("--no-rate-limits", is_flag=True, help="Lift limits on rates and counts, for load tests.")
@_option("--public-url", metavar="URL", callback=_origin, help="The address that visitors use.")
@_option(
    "--trusted-proxies",
    default=0,
    type=click.IntRange(0),
    help="How many reverse proxies stand in front; their X-Forwarded-* headers are believed.",
)
@_option("--forum-url", metavar="URL", callback=_url("https", "http"), help="A forum to link to.")
@_option(
    "--keep-replays",
    metavar="DAYS",
    callback=_days,
    help="Remove a game's replay this long after it ends. By default they are kept for ever.",
)
@_option(
    "--bot-cores",
    default=0.5,
    type=click.FloatRange(0, 1024),
    help="The CPU that all searching bots share, in cores. More bots then play more weakly.",
)
@smtp_option
@mail_from_option
@_option(
    "--mail-delay",
    metavar="SECONDS",
    default=300,
    type=click.IntRange(0, 12 * 3600),
    help="A notice is mailed if it is still unread after this long.",
)
@_option(
    "--push-services",
    metavar="HOSTS",
    default="default",
    callback=_push_services,
    help="The only hosts to which Web Push is posted, with commas between. `default` stands for "
    "those of the common browsers, and `none` turns push off.",
)
@_option("--metrics", metavar="[HOST:]PORT", callback=_address, help="Serve Prometheus metrics.")
@_option(
    "--log-level",
    default="info",
    type=click.Choice(["debug", "info", "warning", "error"]),
    help="debug logs every request and move.",
)
def command(no_rate_limits: bool, **flags: Any) -> None:
    """Run the site."""
    if flags["smtp"] or flags["mail_from"]:
        require_both(flags["smtp"], flags["mail_from"])
    if flags["workers"] > 1 and not flags["redis"]:
        raise click.ClickException(
            "Several workers need --redis URL. Without Redis they cannot tell each other of "
            "moves, chat and logouts, so players on different workers would not see each other."
        )
    if flags["workers"] > 1 and flags["sticky_sessions"]:
        raise click.ClickException(
            "--sticky-sessions needs --workers 1: workers share a port, so nothing can keep a "
            "client on one of them."
        )
    try:
        import resource  # noqa: F401
    except ImportError:
        raise click.ClickException(
            "The site needs a Unix-like system. On Windows, run it in WSL or a container."
        ) from None
    use_gevent()
    from turnery.site.server.run import serve
    from turnery.site.settings import Settings, StartupError

    try:
        serve(
            Settings(rate_limits=not no_rate_limits, **flags),
            on_ready=lambda address: click.echo(f"turnery is serving at {address}"),
        )
    except StartupError as error:
        raise click.ClickException(str(error)) from error
