"""The database's tables. Each module of this package adds its own to `metadata`."""

import importlib
import json
import pkgutil
from typing import Any

import sqlalchemy as sa

from turnery.compact_json import as_ascii

metadata = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


class JsonText(sa.TypeDecorator[Any]):
    """JSON in a text column, so that both databases keep it byte for byte."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> str | None:
        return None if value is None else as_ascii(value)

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> Any:
        return None if value is None else json.loads(value)


def full_metadata() -> sa.MetaData:
    """`metadata` with every module's tables in it."""
    for found in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{found.name}")
    return metadata
