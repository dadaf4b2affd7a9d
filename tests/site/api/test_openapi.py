"""The OpenAPI document has every route, and a real server answers as it says."""

import copy
import random
import re

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from jsonschema import Draft202012Validator
from schemathesis.specs.openapi import checks

from support import TEST_GAMES
from support.clients import action, wait_until
from support.server import Server
from support.visitors import open_site

SEEDED = settings(
    max_examples=8,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
REFUSES = [checks.negative_data_rejection]  # not of a query, where a repeated name is ignored


@pytest.mark.slow
def test_every_route_is_described_and_nothing_else(tmp_path):
    with open_site(tmp_path) as site:
        document = site.visitor().get("/api/openapi.json").json
        rules = [r for r in site.app.url_map.iter_rules() if re.match("/api/|/healthz", r.rule)]
    routes = set()
    for rule in rules:
        words = re.search(r"<any\((.*?)\):\w+>", rule.rule)
        paths = [rule.rule.replace(words[0], w) for w in words[1].split(", ")] if words else []
        for path in paths or [rule.rule]:
            path = re.sub(r"<(?:[^:>]+:)?(\w+)>", r"{\1}", path)
            routes |= {(method.lower(), path) for method in rule.methods - {"HEAD", "OPTIONS"}}
    operations = {(m, path): op for path, ops in document["paths"].items() for m, op in ops.items()}
    assert operations.keys() == routes
    assert len({operation["operationId"] for operation in operations.values()}) == len(routes)
    schemathesis.openapi.from_dict(document).validate()


def closed(value):
    """The schema with no room for a field that it does not name."""
    if isinstance(value, list):
        return [*map(closed, value)]
    if not isinstance(value, dict):
        return value
    shut = {"additionalProperties": False} if "properties" in value else {}
    return {key: closed(each) for key, each in value.items()} | shut


class Api:
    """Calls a server, and holds each answer to the document, field for field."""

    def __init__(self, server):
        self.server, self.seen = server, set()
        self.document = server.anonymous().get("/api/openapi.json").json()
        self._closed = closed(self.document)

    def check(self, method, path, answer):
        content = self._closed["paths"][path][method]["responses"]["200"]["content"]
        self._validate(content, answer)
        self.seen.add((method, path))

    def _validate(self, content, value):
        schema = content["application/json"]["schema"] | {"components": self._closed["components"]}
        Draft202012Validator(schema).validate(value)

    def get(self, client, address):
        response = client.get(address)
        assert response.ok, response.text
        self.check("get", self._path(address), response.json())
        return response.json()

    def post(self, client, address, **body):
        path = self._path(address)
        if body:
            self._validate(self._closed["paths"][path]["post"]["requestBody"]["content"], body)
        answer = client.ok(address, body)
        self.check("post", path, answer)
        return answer

    def _path(self, address):
        [path] = (
            path
            for path in self.document["paths"]
            if re.fullmatch(re.sub(r"{\w+}", "[^/]+", path), address.partition("?")[0])
        )
        return path

    def member(self, name):
        client = self.server.guest(name)
        promote = "UPDATE users SET is_guest = false, name_key = lower(name) WHERE id = :user"
        self.server.sql(promote, user=client.user)
        return client

    def look_at(self, client, table):
        picture = self.get(client, f"/api/tables/{table}")
        for tail in ("log", "chat", "poll", *(["history/1"] if picture["version"] else [])):
            self.get(client, f"/api/tables/{table}/{tail}")
        return picture


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with Server(
        tmp_path_factory.mktemp("openapi"),
        games=[TEST_GAMES / "api", TEST_GAMES / "turns"],
        bundled=True,
    ) as server:
        yield Api(server)


def tour_of_a_table(api, ann, bob):
    table = api.post(ann, "/api/tables", game="tug", players=4, invite=[bob.user])["table"]
    at = f"/api/tables/{table}"
    api.look_at(bob, table)
    assert api.get(bob, "/api/me/invitations")
    api.post(ann, f"{at}/remove", user=bob.user)
    api.post(ann, f"{at}/invite", users=[bob.user], team=2)
    api.post(bob, f"{at}/decline")
    api.post(bob, f"{at}/join", team=2)
    api.post(ann, f"{at}/auto_start", enabled=False)
    api.post(ann, f"{at}/shuffle")
    api.post(ann, f"{at}/swap", **{"seat": 1, "with": 2})
    for _bot in range(2):
        api.post(ann, f"{at}/bots", level="easy")
    api.post(ann, f"{at}/start")
    api.post(ann, f"{at}/chat", text="Hello", id="one", channel="players")
    api.post(ann, f"{at}/abandon", agree=False)
    api.look_at(ann, table)
    api.post(ann, f"{at}/leave")
    api.post(bob, f"{at}/resign")
    assert api.look_at(api.server.anonymous(), table)["statistics"]
    api.post(ann, f"{at}/rematch")


def tour_of_a_turn(api, ann, bob):
    table = api.server.seat([ann, bob], "parley", 2)
    for back in ("undo", "restart"):
        step = action(api.look_at(ann, table.id), {"action": "step", "args": {}})
        version = api.post(ann, f"{table.api}/actions", **step)["version"]
        api.post(ann, f"{table.api}/{back}", version=version)
    api.post(bob, f"{table.api}/standing", state="Defend", answer="never")
    api.server.let_time_pass(table, 1000)
    api.post(bob, f"{table.api}/replace", seat=1)


def tour_of_a_tournament(api, ann, bob):
    cleo, dev, edda = map(api.server.guest, ("Cleo", "Dev", "Edda"))
    for form in ("swiss", "knockout"):
        made = api.post(ann, "/api/tournaments", name="Cup", game="reversi", players=2, format=form)
        at = f"/api/tournaments/{made['tournament']}"
        for person in (ann, bob, cleo, dev, edda):
            api.post(person, f"{at}/join")
        api.post(dev, f"{at}/leave")
        api.post(ann, f"{at}/remove", user=edda.user)
        api.get(ann, at)
        api.post(ann, f"{at}/start")
        [first] = wait_until(lambda at=at: api.get(api.server.anonymous(), at)["rounds"])
        api.post(ann, f"{at}/settle", table=first["tables"][0]["table"], ranks=[1, None])
        assert api.get(ann, "/api/tournaments")
        api.post(ann, f"{at}/cancel")
        assert api.get(ann, at)["rounds"][0]["tables"][0]["decided"] == "settled"


def tour_of_the_club(api, ann, bob):
    api.post(api.server.anonymous(), "/api/guests", name="Cleo")
    api.post(ann, "/api/matchmaking", game="reversi", players=2)
    assert api.get(ann, "/api/me/opponents")
    api.post(ann, "/api/me/blocks", user=bob.user)
    for path in ("games", "me", "me/blocks", "me/tables", "members?name=b", "openapi.json"):
        assert api.get(ann, f"/api/{path}")
    wait_until(lambda: api.get(bob, "/api/me/notices"))
    api.post(bob, "/api/me/notices/read")
    api.get(ann, "/healthz")


def test_every_operation_succeeds_once_with_just_the_fields_described(api):
    ann, bob = api.member("Anna"), api.member("Bert")
    for tour in (tour_of_a_table, tour_of_a_turn, tour_of_a_tournament, tour_of_the_club):
        tour(api, ann, bob)
    paths = api.document["paths"]
    assert api.seen == {(method, path) for path in paths for method in paths[path]}


def test_generated_requests_are_answered_as_described(api):
    ann, bob = api.member("Ann"), api.member("Bob")
    document = copy.deepcopy(api.document)
    for operations in document["paths"].values():
        for operation in operations.values():
            del operation["security"]  # every request has Ann's token, not a made-up one
    schema = schemathesis.openapi.from_dict(document)
    tables = [api.server.seat([ann, bob], "reversi", 2, start=start).id for start in (True, False)]
    cup = {"name": "Cup", "game": "reversi", "players": 2, "format": "swiss"}
    real = {"table_id": tables, "tournament_id": [ann.ok("/api/tournaments", cup)["tournament"]]}
    chance, statuses = random.Random(1), set()

    def fuzz(operation, mode):
        @SEEDED
        @given(case=operation.as_strategy(generation_mode=mode))
        def run(case):
            if chance.random() < 0.8:  # a made-up id would only ever meet "not found"
                for name in real.keys() & (case.path_parameters or {}).keys():
                    case.path_parameters[name] = chance.choice(real[name])
            headers = {"Authorization": f"Bearer {ann.token}"}
            response = case.call(base_url=api.server.url, headers=headers)
            case.validate_response(
                response, checks=CHECKS + (REFUSES if len(operation.body) else [])
            )
            statuses.add(response.status_code)

        run()

    for result in schema.get_all_operations():
        operation = result.ok()
        fuzz(operation, schemathesis.GenerationMode.POSITIVE)
        if len(operation.body) or len(operation.query):
            fuzz(operation, schemathesis.GenerationMode.NEGATIVE)
    assert {200, 400, 404, 409} <= statuses
