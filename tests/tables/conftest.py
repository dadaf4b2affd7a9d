from support.databases import database, database_url, postgres_url, redis_url
from support.table_services import club, service

__all__ = ["club", "database", "database_url", "postgres_url", "redis_url", "service"]
