"""A mail server and a push service on loopback, which keep what they are given."""

import asyncio
import base64
import email
import json
import re
import secrets
import threading
from email import policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.smtp import SMTP
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

SENDER = "The Club <games@club.test>"


class MailServer:
    """aiosmtpd on a free port. `answers` are its next replies to a mail, in place of taking it."""

    def __init__(self, tls=None, **options):
        self.mails, self.answers = [], []
        self._loop = asyncio.new_event_loop()
        listening = self._loop.create_server(
            lambda: SMTP(self, hostname="localhost", loop=self._loop, **options),
            "127.0.0.1",
            0,
            ssl=tls,
        )
        # Playwright keeps a loop running in the test's own thread.
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._server = asyncio.run_coroutine_threadsafe(listening, self._loop).result()
        self.port = self._server.sockets[0].getsockname()[1]
        self.url = f"smtp://127.0.0.1:{self.port}"

    def __enter__(self):
        return self

    def __exit__(self, *problem):
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._server.close()

    async def handle_DATA(self, server, session, envelope):
        if self.answers:
            return self.answers.pop(0)
        mail = email.message_from_bytes(envelope.content, policy=policy.default)
        mail.recipients, mail.raw = envelope.rcpt_tos, envelope.content
        self.mails.append(mail)
        return "250 OK"

    def to(self, address):
        return [mail for mail in self.mails if address in mail.recipients]


def text_in(mail):
    return mail.get_body("plain").get_content()


def link_in(mail):
    return re.search(r"^http\S+", text_in(mail), re.MULTILINE)[0]


class Device:
    """A browser's subscription. It decrypts by RFC 8291, with none of the site's libraries."""

    def __init__(self, endpoint):
        self._key = ec.generate_private_key(ec.SECP256R1())
        self._public = self._key.public_key().public_bytes(
            serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
        )
        self._secret = secrets.token_bytes(16)
        self.fields = {
            "endpoint": endpoint,
            "p256dh": _encode(self._public),
            "auth": _encode(self._secret),
        }
        self.messages, self.answers, self.signatures = [], [], []

    def decrypt(self, body):
        salt, sender, sealed = body[:16], body[21:86], body[86:]
        shared = self._key.exchange(ec.ECDH(), _public_key(sender))
        material = _derive(shared, self._secret, b"WebPush: info\0" + self._public + sender, 32)
        key = _derive(material, salt, b"Content-Encoding: aes128gcm\0", 16)
        nonce = _derive(material, salt, b"Content-Encoding: nonce\0", 12)
        return json.loads(AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0")[:-1])

    @property
    def titles(self):
        return [message["title"] for message in self.messages]


class PushService(ThreadingHTTPServer):
    """Each device's `answers` are its next statuses, in place of taking a push."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _PushHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.devices, self.connections, self.redirects_to = {}, 0, ""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *problem):
        self.shutdown()
        self.server_close()

    def verify_request(self, request, address):
        self.connections += 1
        return True

    def device(self):
        path = f"/{secrets.token_hex(8)}"
        self.devices[path] = Device(self.url + path)
        return self.devices[path]


class _PushHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        device = self.server.devices[self.path]
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status = device.answers.pop(0) if device.answers else 201
        if status == 201:
            assert self.headers["Content-Encoding"] == "aes128gcm" and int(self.headers["TTL"])
            device.signatures.append(_verified(self.headers["Authorization"]))
            device.messages.append(device.decrypt(body))
        self.send_response(status)
        self.send_header("Location", self.server.redirects_to)
        self.end_headers()

    def log_message(self, *details):
        pass


def _verified(authorization):
    """The claims of a VAPID header, and its `key`."""
    signed, signature, key = re.fullmatch(r"vapid t=(.+)\.(.+), ?k=(.+)", authorization).groups()
    pair = [int.from_bytes(half) for half in (_decode(signature)[:32], _decode(signature)[32:])]
    _public_key(_decode(key)).verify(
        utils.encode_dss_signature(*pair), signed.encode(), ec.ECDSA(hashes.SHA256())
    )
    return json.loads(_decode(signed.split(".")[1])) | {"key": key}


def _public_key(point):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)


def _derive(material, salt, info, length):
    return HKDF(hashes.SHA256(), length, salt, info).derive(material)


def _encode(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def _decode(text):
    return base64.urlsafe_b64decode(text + "==")
