"""A real PgBouncer in transaction mode, in front of a test's own database."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import sqlalchemy as sa

from support.clients import wait_until
from support.databases import unreachable

SETTINGS = """
[databases]
{url.database} = host={url.host} port={target} user={url.username} {password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = {size}
server_round_robin = 1
"""


@contextmanager
def pgbouncer(database, size=4):
    """The database's URL by way of the pooler, which shares `size` connections among all."""
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if not program:
        unreachable("pgbouncer is not installed")
    url = sa.make_url(database)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    password = f"password={url.password}" if url.password else ""
    with tempfile.NamedTemporaryFile("w", suffix=".ini") as file:
        target = url.port or 5432
        file.write(SETTINGS.format(url=url, target=target, password=password, port=port, size=size))
        file.flush()
        Path(file.name).chmod(0o644)
        not_as_root = ["--user", "nobody"] if os.geteuid() == 0 else []
        process = subprocess.Popen([program, "--quiet", *not_as_root, file.name])

        def listens():
            assert process.poll() is None, "pgbouncer ended"
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                return True

        try:
            wait_until(listens)
            yield url.set(host="127.0.0.1", port=port).render_as_string(hide_password=False)
        finally:
            process.kill()
            process.wait()
