"""The signed tokens in mailed links. Nothing is stored: each holds only while its facts do."""

import hashlib
import hmac
from collections.abc import Callable

from itsdangerous import BadData, URLSafeTimedSerializer

from turnery.storage.mail_addresses import MailAddress
from turnery.storage.outbox import Purpose
from turnery.tables.speeds import DAY, HOUR

_LIFETIMES = {Purpose.CONFIRMATION: DAY, Purpose.RESET: HOUR}


class Links:
    def __init__(self, secret_key: str) -> None:
        self._secret_key = secret_key

    def token(self, purpose: Purpose, address: MailAddress, password_hash: str = "") -> str:
        """It ends when the address is replaced or, if its hash is given, the password."""
        facts = self._fingerprint(address, password_hash)
        return self._serializer(purpose).dumps([address.user_id, facts])

    def read(
        self,
        purpose: Purpose,
        token: str,
        facts_of: Callable[[int], tuple[MailAddress | None, str]],
    ) -> tuple[MailAddress, str] | None:
        """The user's address and password hash from `facts_of`, if the token still holds."""
        try:
            user, signed = self._serializer(purpose).loads(token, max_age=_LIFETIMES[purpose])
        except BadData:
            return None
        address, password_hash = facts_of(user)
        if address and hmac.compare_digest(signed, self._fingerprint(address, password_hash)):
            return address, password_hash
        return None

    def _serializer(self, purpose: Purpose) -> URLSafeTimedSerializer:
        return URLSafeTimedSerializer(self._secret_key, salt=purpose.value)

    def _fingerprint(self, address: MailAddress, password_hash: str) -> str:
        facts = f"{address.unsubscribe_token} {password_hash}"
        return hashlib.sha256(facts.encode()).hexdigest()[:24]
