"""What an operator can choose when starting the site."""

import os
import secrets
import socket
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path


class StartupError(Exception):
    """The site cannot start; the message tells the operator why."""


@dataclass(frozen=True)
class Settings:
    """The flags of `turnery serve`."""

    host: str = "127.0.0.1"
    port: int = 8000
    data: Path = Path("data")
    games: tuple[Path, ...] = ()
    database: str | None = field(default=None, repr=False)
    redis: str | None = field(default=None, repr=False)
    workers: int = 1
    sticky_sessions: bool = False
    rate_limits: bool = True
    public_url: str | None = None
    trusted_proxies: int = 0
    forum_url: str | None = None
    keep_replays: float | None = None
    bot_cores: float = 0.5
    smtp: str | None = field(default=None, repr=False)
    mail_from: str | None = None
    mail_delay: int = 300
    push_services: Sequence[str] = ()
    metrics: str | None = None
    log_level: str = "info"
    secret_key: str = field(default="", repr=False)
    run: str = field(default_factory=lambda: secrets.token_hex(8), compare=False)
    """Names this server, whose workers share their copies of the games."""

    @property
    def site_url(self) -> str:
        """For links in mail. Never taken from a request, whose Host header anyone can choose."""
        host = socket.gethostname() if self.host in ("", "0.0.0.0", "::") else self.host
        return self.public_url or f"http://{f'[{host}]' if ':' in host else host}:{self.port}"

    @property
    def secure(self) -> bool:
        return (self.public_url or "").startswith("https://")

    @property
    def offers_long_polling(self) -> bool:
        """Only the process that opened a session knows it, and Redis means there are others."""
        return self.workers == 1 and (self.sticky_sessions or not self.redis)


def stored_secret_key(folder: Path) -> str:
    """The key in the data folder, generated at first use and readable by its owner only."""
    path = folder / "secret_key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
            draft.write(secrets.token_hex(32))
            draft.flush()
            os.fsync(draft.fileno())
            try:
                os.link(draft.name, path)  # all or nothing, even if two processes start at once
            except FileExistsError:
                return stored_secret_key(folder)
    key = path.read_text(encoding="utf-8").strip()
    if not key:
        raise StartupError(f"{path} is empty. Delete it, and a new key will be generated.")
    return key
