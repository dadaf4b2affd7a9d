"""Keeps browsers' subscriptions, and pushes notices to them."""

import hashlib
import json
import time
from functools import cached_property, partial
from typing import Any

import sqlalchemy as sa

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.site.notices.push import protocol
from turnery.site.notices.push.allow_list import allowed_endpoint
from turnery.site.notices.sending import Rejected, deliver
from turnery.site.notices.wording import Wording
from turnery.site.settings import Settings
from turnery.storage import outbox, push_subscriptions
from turnery.storage.accounts import Login
from turnery.storage.database import Database
from turnery.storage.notices import Notice
from turnery.storage.outbox import Delivery, Purpose
from turnery.storage.push_subscriptions import Subscription
from turnery.tables.speeds import DAY

MOST_DEVICES = 10
_LONGEST_TEXT = 300  # characters: a push holds 4 kB


class Pusher:
    def __init__(self, settings: Settings, database: Database, wording: Wording) -> None:
        self._settings = settings
        self._database = database
        self._wording = wording

    @cached_property
    def key(self) -> protocol.SiteKey:
        new = protocol.SiteKey().private
        return protocol.SiteKey(push_subscriptions.site_key(self._database, if_none=new))

    def devices(self, user: int) -> list[Subscription]:
        with self._database.read() as conn:
            return push_subscriptions.of_users(conn, [user])

    def subscribe(
        self, login: Login, endpoint: str, public_key: str, auth_secret: str, language: str
    ) -> None:
        if allowed_endpoint(endpoint, self._settings.push_services) is None:
            message = _("This site does not send to your browser’s push service.")
            raise Refusal("push_service", message)
        if not protocol.are_browser_keys(public_key, auth_secret):
            raise Refusal("malformed", _("The subscription’s keys are not valid."))
        others = [
            device
            for device in self.devices(login.user.id)
            if device.login_id != login.id and device.endpoint != endpoint
        ]
        if len(others) >= MOST_DEVICES:
            message = _("Notifications are on for {n} devices. Turn some off first.", n=len(others))
            raise Refusal("too_many_devices", message)
        keys = {"public_key": public_key, "auth_secret": auth_secret}
        push_subscriptions.store(self._database, login.id, endpoint, language=language, **keys)

    def unsubscribe(self, devices: list[Subscription]) -> None:
        with self._database.write() as conn:
            push_subscriptions.remove(conn, [device.id for device in devices])

    def deliveries(self, conn: sa.Connection, notices: list[Notice]) -> list[dict[str, Any]]:
        """The outbox's rows for new notices: for each device, the latest about each table."""
        latest = {(each.user_id, each.table_id or each.tournament): each for each in notices}
        return [
            outbox.row(Purpose.PUSH, user, time.time(), notice=notice.id, subscription=device.id)
            for device in push_subscriptions.of_users(conn, {each.user_id for each in notices})
            for (user, _subject), notice in latest.items()
            if user == device.user_id
        ]

    def send(self, delivery: Delivery, notice: Notice) -> None:
        devices = {device.id: device for device in self.devices(delivery.user_id)}
        device = devices.get(delivery.subscription_id or 0)
        worded = self._wording.word([notice], device.language) if device else []
        if device is None or not worded:
            with self._database.write() as conn:
                outbox.settle(conn, [delivery.id], sent=False)
            return
        [told] = worded
        message = {
            "title": told.title[:_LONGEST_TEXT],
            "body": told.text[:_LONGEST_TEXT],
            "url": told.path,
            "lang": device.language,
        }
        deliver(self._database, [delivery], partial(self._post, device, message))

    def _post(self, device: Subscription, message: dict[str, str]) -> None:
        # Checked again, since the operator may have changed the list.
        endpoint = allowed_endpoint(device.endpoint, self._settings.push_services)
        text = json.dumps(message, ensure_ascii=False).encode(errors="replace")
        # While a device is off, its service keeps only the newest push of each topic.
        topic = hashlib.sha256((device.auth_secret + message["url"]).encode()).hexdigest()[:32]
        if endpoint is None:
            raise Rejected("the push service is not among --push-services")
        headers = {"TTL": str(DAY), "Urgency": "high", "Topic": topic}
        headers |= self.key.authorization(endpoint, self._contact())
        body = protocol.encrypt(text, device.public_key, device.auth_secret)
        try:
            protocol.post(endpoint, body, headers)
        except protocol.Unsubscribed:
            self.unsubscribe([device])
            raise

    def _contact(self) -> str:
        """Whom a push service can turn to."""
        return self._settings.site_url if self._settings.secure else "mailto:turnery@localhost"
