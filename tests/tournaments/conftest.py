from support.databases import database, database_url  # noqa: F401
from support.table_services import club  # noqa: F401
