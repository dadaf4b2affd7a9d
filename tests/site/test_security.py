"""CSRF, cookies, headers, redirects, rate limits and what is served as a file."""

import gzip
import re

import pytest

from support.visitors import PASSWORD, open_site, site, text_of  # noqa: F401
from turnery.site.web import limits
from turnery.site.web.assets import game_asset_url, static_url
from turnery.storage.database import DatabaseUnavailable
from turnery.views.assets.files import game_assets

ORDER = {"game": "lanterns", "players": 2}


def addresses(site, method, table="none"):
    """An address for every route that takes the method."""
    known = {"game": "lanterns", "table_id": table}
    for rule in site.app.url_map.iter_rules():
        if method in rule.methods:
            path = re.sub(r"<any\((\w+).*?>", r"\1", rule.rule)
            yield re.sub(r"<(?:[^>]*:)?(\w+)>", lambda hole: known.get(hole[1], "1"), path)


def test_no_post_works_with_the_cookie_alone(site):
    admin, stranger = site.admin(), site.visitor()
    without_login = {"/api/guests", "/unsubscribe/1"}  # the latter's address is its own secret
    for path in set(addresses(site, "POST", admin.create())) - without_login:
        for fields in ({}, {"csrf_token": stranger.csrf}):
            response = admin.client.post(path, data=fields)
            assert (response.status_code, path) == (403, path)
            assert "expired" in response.text


def test_the_api_takes_a_header_or_a_token_in_place_of_the_form_field(site):
    guest, program = site.guest(), site.app.test_client()
    assert guest.client.post("/api/tables", json=ORDER).json["error"]["code"] == "csrf"
    assert guest.api("/api/tables", ORDER).status_code == 200
    token = program.post("/api/guests", json={"name": "Bot"}).json["token"]
    response = program.post("/api/tables", json=ORDER, headers={"Authorization": f"Bearer {token}"})
    assert response.status_code == 200


def test_a_bad_token_never_falls_back_on_the_cookie(site):
    guest = site.guest()
    for header in ("Bearer nonsense", "Bearer", "Bearer é"):
        for path in ("/api/tables", "/logout"):
            response = guest.client.post(path, json=ORDER, headers={"Authorization": header})
            assert response.status_code == 401
    assert guest.user


@pytest.mark.slow
@pytest.mark.parametrize("junk", ["", "-1", "9" * 5000, "\0", "<é\u202e>", "1e9"], ids=len)
def test_nonsense_in_any_field_is_never_a_server_error(site, junk):
    admin = site.admin()
    names = "name password new label next theme language players option-100 option-200 seat"
    fields = dict.fromkeys(f"{names} status role q table page game".split(), junk)
    table = admin.create()
    for path in addresses(site, "GET", table):
        assert admin.get(path, query_string=fields).status_code < 500, path
    for path in addresses(site, "POST", table):
        if path not in ("/logout", "/admin/users/1/ban"):
            assert admin.submit(path, fields).status_code < 500, path


@pytest.mark.parametrize(
    "target",
    ["https://x.invalid", "//x.invalid", "/\\x.invalid", "/\t/x.invalid", "javascript:1", "/\n"],
)
def test_redirects_stay_on_the_site(site, target):
    member = site.member()
    assert site.visitor().do("/guest", name="Ann", next=target) == "/"
    assert member.do("/theme", theme="dark", next=target) == "/"
    assert member.get("/login", query_string={"next": target}).location == "/"


def test_signing_in_leads_back_to_the_page(site):
    name = site.member().user.name
    assert site.visitor().do("/login", name=name, password=PASSWORD, next="/a?b=c") == "/a?b=c"


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_cookies_are_out_of_reach_of_scripts_and_other_sites(site, scheme):
    client, base = site.app.test_client(), f"{scheme}://localhost"
    page = client.get("/", base_url=base)
    csrf = re.search(r'name="csrf-token" content="([^"]+)', page.text)[1]
    answer = client.post("/guest", data={"name": "Ann", "csrf_token": csrf}, base_url=base)
    for cookie in (page.headers["Set-Cookie"], answer.headers["Set-Cookie"]):
        assert "HttpOnly" in cookie
        assert "SameSite=Lax" in cookie
        assert ("; Secure" in cookie) == (scheme == "https")


def test_pages_have_no_inline_script_and_keep_names_as_text(site):
    admin, name = site.admin(), '<img src=x onerror="a()">'
    guest = site.guest(name)
    table = guest.create()
    for visitor in (admin, guest):
        for path in addresses(site, "GET", table):
            response = visitor.get(path)
            if response.mimetype == "text/html":
                assert "script-src 'self';" in response.headers["Content-Security-Policy"]
                assert "<img src=x" not in response.text, path
                assert not re.search(r"<script(?![^>]*(src=|json))|<[^>]* on\w+=\"", response.text)
    assert name in admin.read("/")


def test_guessing_passwords_is_limited_by_name_and_registering_by_address(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "REGISTER", limits.Rate("register", 3, 3600))
    monkeypatch.setattr(limits, "REGISTER_ATTEMPT", limits.Rate("register_attempt", 8, 3600))
    with open_site(tmp_path, rate_limits=True) as limited:
        name, guesser = limited.member().user.name, limited.visitor()
        for _ in range(limits.PASSWORD.count):
            assert guesser.submit("/login", name=name.upper(), password="x").status_code == 400
        assert guesser.submit("/login", name=name, password=PASSWORD).status_code == 429
        names = ["", "", "Marlo", "Marlo", "Nell", "Otto", "", ""]
        answers = [
            limited.visitor().submit("/register", name=each, password=PASSWORD).status_code
            for each in names
        ]
        assert [answer == 303 for answer in answers[:6]] == [0, 0, 1, 0, 1, 0]
        assert answers[5:] == [429, 400, 429]


def test_one_guesser_cannot_shut_a_member_out_but_many_are_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PASSWORD", limits.Rate("password", 2, 300))
    monkeypatch.setattr(limits, "LOGIN_NAME", limits.Rate("login_name", 4, 300))
    with open_site(tmp_path, rate_limits=True) as limited:
        member = limited.member()

        def sign_in(address, password):
            visitor = limited.visitor()
            visitor.client.environ_base["REMOTE_ADDR"] = address
            return visitor.submit("/login", name=member.user.name, password=password).status_code

        assert [sign_in("192.0.2.1", "x") for _ in range(5)] == [400, 400, 429, 429, 429]
        assert sign_in("192.0.2.2", PASSWORD) == 303
        assert [sign_in("192.0.2.3", "x"), sign_in("192.0.2.4", "x")] == [400, 429]
        member.do("/account/password", password=PASSWORD, new=PASSWORD.upper())


def test_files_are_fingerprinted_compressed_and_cached_for_ever(site):
    module, visitor = site.services.catalog.games["lanterns"], site.visitor()
    for url in (static_url("js/site.js"), game_asset_url(module, game_assets(module).stylesheet)):
        plain, packed = visitor.get(url), visitor.get(url, headers={"Accept-Encoding": "gzip"})
        assert gzip.decompress(packed.data) == plain.data
        assert "immutable" in plain.headers["Cache-Control"]
        assert "Set-Cookie" not in plain.headers
    outdated = visitor.get("/static/000000000000/js/site.js")
    assert (outdated.status_code, outdated.headers["Cache-Control"]) == (404, "no-store")


@pytest.mark.parametrize("name", ["game.py", "style.css", "../game.py", "..%2fstats.json", "%00"])
def test_nothing_else_is_served_from_a_folder(site, name):
    assert site.visitor().get(f"/games/lanterns/assets/{name}").status_code == 404
    assert site.visitor().get(static_url(name)).status_code == 404


def test_errors_are_pages_for_people_and_json_for_programs(site):
    visitor = site.visitor()
    assert "Back to the lobby" in text_of(visitor.get("/nowhere"))
    assert visitor.get("/api/nowhere").json["error"]["code"] == "not_found"
    assert "POST" in visitor.get("/logout").headers["Allow"]
    assert visitor.submit("/guest", name="x" * 600_000).status_code == 413


def test_a_dead_database_gives_a_page_that_says_so(site, monkeypatch):
    def unavailable():
        raise DatabaseUnavailable("cut off")

    member = site.member()
    monkeypatch.setattr(site.services.database, "read", unavailable)
    response = member.get("/")
    assert response.status_code == 503
    assert "cannot reach its database" in text_of(response)
