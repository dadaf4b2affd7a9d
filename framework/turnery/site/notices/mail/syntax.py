"""Reads e-mail addresses and the operator's mail flags. Each function raises ValueError."""

import re
from dataclasses import dataclass, field
from email.headerregistry import Address
from ipaddress import ip_address
from urllib.parse import unquote, urlsplit

import idna

LONGEST_ADDRESS = 254

_WORD = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
_LOCAL_PART = re.compile(rf"{_WORD}(\.{_WORD})*")


@dataclass(frozen=True)
class SmtpServer:
    host: str
    port: int
    user: str | None
    password: str = field(repr=False)
    tls: bool  # from the first byte
    starttls: bool

    @property
    def is_local(self) -> bool:
        try:
            return ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"


def parse_address(text: str) -> str:
    """One bare address, with its domain in ASCII and lower case."""
    local, _at, domain = text.strip().rpartition("@")
    # "=?" would open an encoded word, which a header's reader takes for other text.
    if not _LOCAL_PART.fullmatch(local) or "=?" in local or len(local) > 64:
        raise ValueError(f"{text!r} is not an e-mail address")
    try:
        address = f"{local}@{idna.encode(domain, uts46=True).decode()}"
    except UnicodeError:
        raise ValueError(f"{domain!r} is not a domain") from None
    if len(address) > LONGEST_ADDRESS or address.endswith("."):
        raise ValueError(f"{text!r} is not an e-mail address")
    return address


def parse_sender(text: str) -> Address:
    """An address, or `Name <address>`."""
    named = re.fullmatch(r'\s*"?([^<>"\x00-\x1f]*?)"?\s*<(.*)>\s*', text)
    name, address = named.groups() if named else ("", text)
    return Address(name or "turnery", addr_spec=parse_address(address))


def parse_server(url: str) -> SmtpServer:
    """No message repeats the URL, which may hold a password."""
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise ValueError("has no valid port; in a password, write / ? # as %2F %3F %23") from None
    if parts.scheme not in ("smtp", "smtps") or not parts.hostname or parts.path.strip("/"):
        raise ValueError("must be like smtp://user:password@mail.example:587, or smtps://…")
    if parts.query not in ("", "starttls=no") or parts.fragment:
        raise ValueError("takes no option but ?starttls=no")
    tls = parts.scheme == "smtps"
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    if not (user + password).isascii():
        raise ValueError("must have a user and a password in ASCII")
    return SmtpServer(
        host=parts.hostname,
        port=port or (465 if tls else 587 if user else 25),
        user=user or None,
        password=password,
        tls=tls,
        starttls=not (tls or parts.query),
    )
