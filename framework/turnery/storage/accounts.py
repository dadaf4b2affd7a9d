"""Reads and writes users, logins and preferences."""

import time
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, insert, or_, select, update
from sqlalchemy.exc import IntegrityError

from turnery.engine.text import _
from turnery.storage.database import Database
from turnery.storage.name_looks import looks_of
from turnery.storage.schema.accounts import logins, name_looks, preferences, users
from turnery.storage.schema.invitations import blocks
from turnery.storage.schema.notices import mail_addresses, notices, outbox
from turnery.storage.upsert import upsert

LARGEST_ID = 2**31 - 1
_IDS_PER_QUERY = 5000
_BANNED = "banned"  # the kind of a login that a ban ended


class NameTaken(Exception):
    """A registered user already has this name."""


@dataclass(frozen=True, slots=True)
class User:
    """A guest or a registered user."""

    id: int
    name: str
    is_guest: bool
    role: str
    banned: bool
    deleted: bool
    language: str | None
    created_at: float

    @property
    def is_admin(self) -> bool:
        return self.role == "admin"

    @property
    def display_name(self) -> str:
        return _("Former player") if self.deleted else self.name


@dataclass(frozen=True, slots=True)
class Login:
    """One browser or token that speaks for a user."""

    id: int
    user: User
    kind: str


@dataclass(frozen=True, slots=True)
class ApiToken:
    """What is left to show of an API token once it has been handed out."""

    id: int
    label: str
    created_at: float


USER_COLUMNS = [users.c[field.name] for field in fields(User)]
_LIVE_LOGINS = (
    select(logins.c.id.label("login"), logins.c.kind, *USER_COLUMNS)
    .join_from(logins, users)
    .where(~users.c.banned, ~users.c.deleted, logins.c.kind != _BANNED)
    .where(or_(logins.c.expires_at.is_(None), logins.c.expires_at > bindparam("now")))
)
_LOGIN_BY_HASH = _LIVE_LOGINS.where(logins.c.token_hash == bindparam("hash"))
_USERS = select(*USER_COLUMNS).where(users.c.id.in_(bindparam("ids", expanding=True)))
_PREFERENCES = select(preferences.c.preference, preferences.c.value).where(
    preferences.c.user_id == bindparam("user"), preferences.c.game == bindparam("game")
)


def name_key(name: str) -> str:
    """The form in which two names count as the same."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(char for char in " ".join(folded.split()) if char.isprintable())


def _claim_looks(conn: Connection, user_id: int, name: str) -> None:
    """Of two who claim a look at once, the primary key refuses one."""
    looks = sorted(looks_of(name))
    conn.execute(delete(name_looks).where(name_looks.c.user_id == user_id))
    if conn.scalar(select(name_looks.c.user_id).where(name_looks.c.look.in_(looks)).limit(1)):
        raise NameTaken(name)
    conn.execute(
        insert(name_looks), [{"look": each, "twin": 0, "user_id": user_id} for each in looks]
    )


class AccountStore:
    """The queries behind accounts. It checks nothing: `Accounts` has the rules."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add_user(self, name: str, password_hash: str | None = None, role: str = "player") -> User:
        """Adds a registered user or, without a password, a guest."""
        query = insert(users).values(
            name=name,
            name_key=name_key(name) if password_hash else None,
            password_hash=password_hash,
            is_guest=password_hash is None,
            role=role,
            created_at=time.time(),
        )
        try:
            with self._database.write() as conn:
                user = User(*conn.execute(query.returning(*USER_COLUMNS)).one())
                if password_hash:
                    _claim_looks(conn, user.id, name)
                return user
        except IntegrityError:
            raise NameTaken(name) from None

    def change_user(self, user_id: int, **values: Any) -> None:
        try:
            with self._database.write() as conn:
                conn.execute(update(users).where(users.c.id == user_id).values(**values))
                if values.get("name_key"):
                    _claim_looks(conn, user_id, values["name"])
        except IntegrityError:
            raise NameTaken(values.get("name")) from None

    def replace_password(self, user_id: int, old_hash: str, new_hash: str) -> bool:
        """False if the password has changed since `old_hash` was read."""
        query = update(users).where(users.c.id == user_id, users.c.password_hash == old_hash)
        with self._database.write() as conn:
            return bool(conn.execute(query.values(password_hash=new_hash)).rowcount)

    def erase_user(self, user_id: int) -> None:
        """Forgets all that is personal. The row stays, because seats and results refer to it."""
        blank = {"name": "", "name_key": None, "password_hash": None, "language": None}
        erase = update(users).values(deleted=True, role="player", **blank)
        with self._database.write() as conn:
            conn.execute(erase.where(users.c.id == user_id))
            conn.execute(delete(preferences).where(preferences.c.user_id == user_id))
            for table in (name_looks, mail_addresses, notices, outbox):
                conn.execute(delete(table).where(table.c.user_id == user_id))
            for column in blocks.c:
                conn.execute(delete(blocks).where(column == user_id))

    def users(self, ids: Iterable[int]) -> dict[int, User]:
        wanted = {user_id for user_id in ids if 0 < user_id <= LARGEST_ID}
        if not wanted:
            return {}
        with self._database.read() as conn:
            rows = conn.execute(_USERS, {"ids": list(wanted)})
            return {row.id: User(*row) for row in rows}

    def named(self, name: str) -> User | None:
        """The registered user of that name in any letter case, else the first look-alike."""
        query, looks = select(*USER_COLUMNS), looks_of(name)
        alike = query.join(name_looks).where(name_looks.c.look.in_(looks)).order_by(users.c.id)
        with self._database.read() as conn:
            row = conn.execute(query.where(users.c.name_key == name_key(name))).first()
            row = row or conn.execute(alike).first()
        return User(*row) if row else None

    def search(self, text: str, limit: int) -> list[User]:
        """The newest users whose name contains the text."""
        query = select(*USER_COLUMNS).where(~users.c.deleted)
        if key := name_key(text):
            query = query.where(
                users.c.name_key.contains(key, autoescape=True)
                | users.c.name.icontains(key, autoescape=True)
            )
        with self._database.read() as conn:
            rows = conn.execute(query.order_by(users.c.id.desc()).limit(limit))
            return [User(*row) for row in rows]

    def members_from(self, start: str, limit: int) -> list[User]:
        """Registered users whose name begins with the text, the shortest names first."""
        if not (key := name_key(start)):
            return []
        query = select(*USER_COLUMNS).where(~users.c.banned)
        query = query.where(users.c.name_key.startswith(key, autoescape=True))
        query = query.order_by(func.length(users.c.name_key), users.c.name_key).limit(limit)
        with self._database.read() as conn:
            return [User(*row) for row in conn.execute(query)]

    def count_admins(self) -> int:
        query = select(func.count()).where(users.c.role == "admin", ~users.c.banned)
        with self._database.read() as conn:
            return int(conn.execute(query).scalar_one())

    def password_hash(self, user_id: int) -> str | None:
        with self._database.read() as conn:
            found: str | None = conn.scalar(
                select(users.c.password_hash).where(users.c.id == user_id)
            )
        return found

    def add_login(
        self, user_id: int, token_hash: str, kind: str, label: str, lifetime: float | None
    ) -> None:
        now = time.time()
        row = {"user_id": user_id, "token_hash": token_hash, "kind": kind, "label": label}
        expires_at = now + lifetime if lifetime else None
        with self._database.write() as conn:
            conn.execute(
                delete(logins).where(logins.c.user_id == user_id, logins.c.expires_at < now)
            )
            conn.execute(insert(logins).values(created_at=now, expires_at=expires_at, **row))

    def login(self, token_hash: str) -> Login | None:
        with self._database.read() as conn:
            row = conn.execute(_LOGIN_BY_HASH, {"hash": token_hash, "now": time.time()}).first()
        return Login(row[0], User(*row[2:]), row[1]) if row else None

    def live_logins(self, ids: Iterable[int]) -> dict[int, Login]:
        wanted, found = list(ids), {}
        with self._database.read() as conn:
            for start in range(0, len(wanted), _IDS_PER_QUERY):
                query = _LIVE_LOGINS.where(logins.c.id.in_(wanted[start : start + _IDS_PER_QUERY]))
                for row in conn.execute(query, {"now": time.time()}):
                    found[row[0]] = Login(row[0], User(*row[2:]), row[1])
        return found

    def api_tokens(self, user_id: int) -> list[ApiToken]:
        query = (
            select(logins.c.id, logins.c.label, logins.c.created_at)
            .where(logins.c.user_id == user_id, logins.c.kind == "api")
            .order_by(logins.c.id)
        )
        with self._database.read() as conn:
            return [ApiToken(*row) for row in conn.execute(query)]

    def end_logins(
        self, user_id: int, only: int | None = None, keep: int | None = None
    ) -> list[int]:
        """Removes a user's logins, and gives their ids."""
        query = delete(logins).where(logins.c.user_id == user_id)
        if only is not None:
            query = query.where(logins.c.id == (only if only <= LARGEST_ID else 0))
        if keep is not None:
            query = query.where(logins.c.id != keep)
        with self._database.write() as conn:
            return list(conn.scalars(query.returning(logins.c.id)))

    def ban_logins(self, user_id: int) -> list[int]:
        """Ends a user's logins for good, but keeps them so that their holder can be told why."""
        query = update(logins).where(logins.c.user_id == user_id).values(kind=_BANNED, label="")
        with self._database.write() as conn:
            return list(conn.scalars(query.returning(logins.c.id)))

    def is_banned(self, token_hash: str) -> bool:
        query = select(users.c.banned).join(logins).where(logins.c.token_hash == token_hash)
        with self._database.read() as conn:
            return bool(conn.scalar(query))

    def preferences(self, user_id: int, game: str) -> dict[int, int]:
        with self._database.read() as conn:
            rows = conn.execute(_PREFERENCES, {"user": user_id, "game": game})
            return {row.preference: row.value for row in rows}

    def set_preference(self, user_id: int, game: str, preference: int, value: int) -> None:
        row = {"user_id": user_id, "game": game, "preference": preference, "value": value}
        with self._database.write() as conn:
            upsert(conn, preferences, **row)
