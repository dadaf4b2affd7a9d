"""One Web Push message: encrypted for the browser (RFC 8291), signed by the site (RFC 8292)."""

import base64
import functools
import http.client
import ssl
import time
from contextlib import closing

import http_ece
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from py_vapid import Vapid02

from turnery.site.notices.push.allow_list import Endpoint
from turnery.site.notices.sending import SOCKET_TIMEOUT, Rejected, SendingFailed

_SIGNATURE_SECONDS = 12 * 3600
_AUTH_SECRET_BYTES = 16
_tls = functools.cache(ssl.create_default_context)


class Unsubscribed(Rejected):
    """The push service no longer knows the browser."""


class SiteKey:
    """`private` is the stored form, and `public` what a browser subscribes with."""

    def __init__(self, private: str | None = None) -> None:
        if private is None:
            key = ec.generate_private_key(ec.SECP256R1())
        else:
            key = ec.derive_private_key(int(private, 16), ec.SECP256R1())
        self.private = f"{key.private_numbers().private_value:064x}"
        point = key.public_key().public_bytes(
            serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
        )
        self.public = base64.urlsafe_b64encode(point).decode().rstrip("=")
        self._vapid = Vapid02(key, conf={"no-strict": True})  # its check refuses a URL's port

    def authorization(self, endpoint: Endpoint, contact: str) -> dict[str, str]:
        expires = int(time.time()) + _SIGNATURE_SECONDS
        return dict(self._vapid.sign({"aud": endpoint.origin, "sub": contact, "exp": expires}))


def are_browser_keys(public_key: str, auth_secret: str) -> bool:
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), _decode(public_key))
        return len(_decode(auth_secret)) == _AUTH_SECRET_BYTES
    except ValueError:
        return False


def encrypt(message: bytes, public_key: str, auth_secret: str) -> bytes:
    encrypted: bytes = http_ece.encrypt(
        message,
        private_key=ec.generate_private_key(ec.SECP256R1()),
        dh=_decode(public_key),
        auth_secret=_decode(auth_secret),
    )
    return encrypted


def post(endpoint: Endpoint, body: bytes, headers: dict[str, str]) -> None:
    """With `http.client`, which follows no redirect: one could lead off the allow-list."""
    host, port = endpoint.host, endpoint.port
    connection = (
        http.client.HTTPSConnection(host, port, timeout=SOCKET_TIMEOUT, context=_tls())
        if endpoint.scheme == "https"
        else http.client.HTTPConnection(host, port, timeout=SOCKET_TIMEOUT)
    )
    encoding = {"Content-Encoding": "aes128gcm", "Content-Type": "application/octet-stream"}
    try:
        with closing(connection):
            connection.request("POST", endpoint.path, body, headers | encoding)
            status = connection.getresponse().status
    except (OSError, UnicodeError, http.client.HTTPException) as error:
        raise SendingFailed(f"{host}: {error}") from error
    if status in (404, 410):
        raise Unsubscribed(f"{host} no longer knows the subscription")
    if status >= 300:
        is_passing = status >= 500 or status in (408, 429)
        raise (SendingFailed if is_passing else Rejected)(f"{host} answered {status}")


def _decode(text: str) -> bytes:
    return base64.b64decode(text.rstrip("=") + "=" * (-len(text.rstrip("=")) % 4), "-_", True)
