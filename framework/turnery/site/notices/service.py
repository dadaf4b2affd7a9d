"""Puts together the parts that tell people things."""

from turnery.modules import Catalog
from turnery.site.accounts.service import Accounts
from turnery.site.notices.courier import Courier
from turnery.site.notices.inbox import Inbox
from turnery.site.notices.mail.addresses import Addresses
from turnery.site.notices.mail.links import Links
from turnery.site.notices.mail.mailer import Mailer
from turnery.site.notices.push.pusher import Pusher
from turnery.site.notices.wording import Wording
from turnery.site.settings import Settings
from turnery.storage.database import Database
from turnery.tables import TableService
from turnery.tables.bus import Bus


class NoticeService:
    """Its attributes are the parts. `pusher` and `mailer` are None where the site can't do that."""

    def __init__(
        self,
        settings: Settings,
        database: Database,
        catalog: Catalog,
        bus: Bus,
        tables: TableService,
        accounts: Accounts,
    ) -> None:
        wording, links = Wording(database, catalog, tables), Links(settings.secret_key)
        self.inbox = inbox = Inbox(database, bus, tables, wording)
        self.pusher = Pusher(settings, database, wording) if settings.push_services else None
        self.mailer = Mailer(settings, database, wording, links) if settings.smtp else None
        self.addresses = Addresses(database, accounts, links, settings.rate_limits)
        self.courier = Courier(database, bus, tables, wording, inbox, self.pusher, self.mailer)
