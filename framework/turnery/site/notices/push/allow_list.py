"""The push services to which the site may post. A browser names the address, so anyone can."""

import re
from collections.abc import Iterable
from typing import NamedTuple

DEFAULT_SERVICES = (
    "fcm.googleapis.com",
    "*.push.services.mozilla.com",
    "*.push.apple.com",
    "*.notify.windows.com",
)
LONGEST_ENDPOINT = 2000

# Stricter than a URL parser: no user, no escapes in the host, nothing that two could read apart.
_HOST = r"(?P<host>[a-z0-9-]+(?:\.[a-z0-9-]+)*)(?::(?P<port>[0-9]{1,5}))?"
_ENDPOINT = re.compile(rf"(?P<scheme>https?)://{_HOST}(?P<path>/[!-\[\]-~]*)")
_SERVICE = re.compile(rf"(?:(?P<scheme>https?)://)?(?P<any>\*\.)?{_HOST}/?")


class Endpoint(NamedTuple):
    scheme: str
    host: str
    port: int
    path: str

    @property
    def origin(self) -> str:
        is_usual = self.port == _usual_port(self.scheme)
        return f"{self.scheme}://{self.host}" + ("" if is_usual else f":{self.port}")


def parse_services(text: str) -> tuple[str, ...]:
    """The value of --push-services. Raises ValueError."""
    services: list[str] = []
    for name in text.lower().replace(",", " ").split():
        if name == "default":
            services += DEFAULT_SERVICES
        elif not (found := _SERVICE.fullmatch(name)) or _port(found) > 65535:
            raise ValueError(
                f"{name!r} is not a push service: write push.example, *.push.example or "
                "https://push.example:8443"
            )
        elif name != "none":
            services.append(name)
    return tuple(services)


def allowed_endpoint(url: str, services: Iterable[str]) -> Endpoint | None:
    """The address in its parts, if it is at one of the services."""
    if len(url) > LONGEST_ENDPOINT or not (found := _ENDPOINT.fullmatch(url)):
        return None
    endpoint = Endpoint(found["scheme"], found["host"], _port(found), found["path"])
    return endpoint if any(_is_at(endpoint, service) for service in services) else None


def _is_at(endpoint: Endpoint, service: str) -> bool:
    found = _SERVICE.fullmatch(service)
    if not found or (found["scheme"] or "https", _port(found)) != (endpoint.scheme, endpoint.port):
        return False
    host: str = found["host"]
    return endpoint.host.endswith(f".{host}") if found["any"] else endpoint.host == host


def _port(found: re.Match[str]) -> int:
    return int(found["port"] or _usual_port(found["scheme"]))


def _usual_port(scheme: str | None) -> int:
    return 80 if scheme == "http" else 443
