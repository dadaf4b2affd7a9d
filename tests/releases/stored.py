"""A stored site's folder: its database, what it must say, and one exported table."""

import json
import lzma
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from support.clients import wait_until
from support.server import Table
from turnery.storage.database import SQLITE_FILE

HERE = Path(__file__).parent
DUMP, CONTENTS, RECORD = "site.sql.xz", "contents.json", "record.json"
_LASTING = ("game", "status", "version", "seats", "options", "active", "result", "end_reason")


def folders():
    """Oldest first."""
    return sorted((file.parent for file in HERE.glob(f"*/{DUMP}")), key=lambda f: int(f.name))


def save(data, folder, contents):
    with closing(sqlite3.connect(data / SQLITE_FILE)) as database:
        dump = "\n".join(database.iterdump())
    (folder / DUMP).write_bytes(lzma.compress(dump.encode()))
    (folder / CONTENTS).write_text(json.dumps(contents) + "\n", encoding="utf-8")


def restore(folder, data):
    """Makes a data folder as that release left it, and gives the site's contents."""
    data.mkdir()
    with closing(sqlite3.connect(data / SQLITE_FILE)) as database, database:
        database.executescript(lzma.decompress((folder / DUMP).read_bytes()).decode())
        # Running tables age only while the site serves, but an open one expires by the calendar.
        database.execute("UPDATE tables SET created_at = ? WHERE status = 'open'", [time.time()])
    return json.loads((folder / CONTENTS).read_text(encoding="utf-8"))


def essentials(client, table):
    """What no release may change about a table, unlike its view or its wording."""
    picture = client.picture(table)
    seen = {key: picture.get(key) for key in _LASTING}
    seen["seats"] = [[seat["user"], seat["left"]] for seat in picture["seats"]]
    seen["scores"] = picture["view"] and [player["score"] for player in picture["view"]["players"]]
    seen["log_lines"] = len(picture["log"])
    lines = client.get(f"/api/tables/{table}/chat").json()["lines"]
    seen["chat"] = [[line["name"], line["text"]] for line in lines]
    if statistics := picture.get("statistics"):
        seen["statistics"] = {
            f"{scope} {stat['key']}": stat["value"]
            for scope, stats in {"table": statistics["table"], **statistics["players"]}.items()
            for stat in stats
        }
    return seen


def tournament(client, tournament_id):
    seen = client.get(f"/api/tournaments/{tournament_id}").json()
    return {
        "name": seen["name"],
        "status": seen["status"],
        "rounds": [[[t["table"], t["users"]] for t in each["tables"]] for each in seen["rounds"]],
        "standings": [[line["user"], line["rank"], line["points"]] for line in seen["standings"]],
    }


def play_round(server, people, tournament_id, number):
    """Plays its tables out, and waits for what follows it."""

    def look():
        return tournament(people[0], tournament_id)

    for table, _users in wait_until(lambda: look()["rounds"][number - 1 :])[0]:
        seated = [person for person in people if person.picture(table)["seat"]]
        Table(table, seated, server.url).finish()
    wait_until(lambda: (seen := look())["status"] == "finished" or seen["rounds"][number:])


def inbox(client):
    """The notices that neither time nor a move takes away."""
    notices = client.get("/api/me/notices").json()
    return [each["table"] for each in notices if each["kind"] == "invitation"]


def blocked(client):
    return [person["user"] for person in client.get("/api/me/blocks").json()]


def turnery(*arguments):
    """Runs a command, and gives what it printed."""
    command = [sys.executable, "-m", "turnery", *map(str, arguments)]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout
