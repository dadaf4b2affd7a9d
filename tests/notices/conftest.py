"""A site in this process that pushes and mails to loopback, when a test tells it to."""

from contextlib import ExitStack

import pytest
import sqlalchemy as sa

from support.databases import fresh_postgres
from support.post import SENDER, MailServer, PushService, link_in
from support.visitors import PASSWORD, open_site, unique

DAILY = {"option-200": 10}


class Post:
    def __init__(self, site, mail, push, another_worker):
        self.site, self.mail, self.push, self.another_worker = site, mail, push, another_worker

    def run(self, site=None):
        """What a worker's background loops do."""
        site = site or self.site
        site.tables.notices.catch_up()
        courier = site.services.notices.courier
        for job in (courier.announce, courier.push, courier.mail):
            while job():
                pass

    def wait(self, seconds):
        """As if all in the outbox had happened that much earlier."""
        columns = ("created_at", "due_at", "claimed_until", "sent_at")
        earlier = ", ".join(f"{name} = {name} - {seconds}" for name in columns)
        with self.site.services.database.write() as conn:
            conn.execute(sa.text(f"UPDATE outbox SET {earlier}"))
        self.run()

    def member(self, name="Member"):
        """With a confirmed `address`. The mail that confirmed it is thrown away."""
        member = self.site.member(name)
        member.address = unique("member") + "@club.test"
        member.do("/email", address=member.address, password=PASSWORD)
        self.run()
        assert member.get(link_in(self.mail.mails.pop())).status_code == 303
        return member

    def device(self, visitor):
        device = self.push.device()
        assert visitor.submit("/notices/push", device.fields).status_code == 204
        return device

    def daily(self, *players):
        """A running table at which the first of them is to move."""
        return self.site.playing(*players, **DAILY)

    def subjects(self, member):
        return [mail["Subject"] for mail in self.mail.to(member.address)]


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def post(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("post")
    with ExitStack() as stack:
        mail, push = stack.enter_context(MailServer()), stack.enter_context(PushService())
        settings = {
            "database": None
            if request.param == "sqlite"
            else stack.enter_context(fresh_postgres()),
            "public_url": "http://localhost",
            "smtp": mail.url,
            "mail_from": SENDER,
            "push_services": [push.url],
        }

        def worker(**changes):
            return stack.enter_context(open_site(folder, **settings | changes))

        yield Post(worker(), mail, push, worker)
