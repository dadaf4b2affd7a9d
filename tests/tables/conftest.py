from support.databases import database, database_url, postgres_url, redis_url
from support.halls import club, hall

__all__ = ["club", "database", "database_url", "hall", "postgres_url", "redis_url"]
