"""Prometheus metrics. They are served on an address of their own, never on the site's."""

from prometheus_client import Counter, Gauge, Histogram

COMMAND_SECONDS = Histogram(
    "turnery_command_seconds",
    "Time from an accepted command's arrival to its answer, commit included",
    ["command"],
    buckets=(0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)
REFUSALS = Counter(
    "turnery_refusals", "Requests to the API or a socket that were refused", ["code"]
)
RESPONSES = Counter("turnery_http_responses", "HTTP responses", ["status"])
SOCKETS = Gauge("turnery_sockets", "Open sockets")
WATCHED_TABLES = Gauge("turnery_watched_tables", "Tables that a socket watches")
SLOW_READERS = Counter("turnery_slow_readers_dropped", "Sockets dropped for not reading")
