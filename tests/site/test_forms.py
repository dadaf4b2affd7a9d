"""A form counts once, whatever the browser does."""

import re
from concurrent.futures import ThreadPoolExecutor

from support.visitors import PASSWORD, site, unique
from turnery.paths import TEMPLATES

__all__ = ["site"]


def seats(site, table):
    return len(site.tables.cache.get(table).seats)


def test_every_form_that_posts_has_an_id(site):
    forms = [
        (path.name, form)
        for path in TEMPLATES.rglob("*.html")
        for form in re.findall(r'<form[^>]*method="post".*?</form>', path.read_text(), re.DOTALL)
    ]
    assert len(forms) > 15
    assert [name for name, form in forms if "csrf_field()" not in form] == []
    ids = re.findall(r'name="form_id" value="([^"]+)', site.visitor().get("/register").text)
    assert len(set(ids)) == len(ids) > 1


def test_a_repeat_leads_where_the_first_led(site):
    host, form = site.guest(), unique("form")
    table = host.create(players=3, form_id=form)
    assert host.create(players=3, form_id=form) == table
    assert host.create(players=2, form_id=form) != table
    assert host.create(players=3, form_id=unique("form")) != table


def test_repeats_at_the_same_moment_count_once(site):
    host, form = site.guest(), unique("form")
    table = host.create(players=4)
    with ThreadPoolExecutor(3) as pool:
        led_to = set(pool.map(lambda _: host.do(f"/tables/{table}/bots", form_id=form), range(3)))
    assert (len(led_to), seats(site, table)) == (1, 2)


def test_a_refused_form_is_judged_afresh(site):
    host, form = site.guest(), unique("form")
    table = host.create(players=2)
    start = {"data": {"csrf_token": host.csrf, "form_id": form}, "headers": {"Referer": "/"}}
    host.client.post(f"/tables/{table}/start", **start)
    assert site.tables.cache.get(table).status == "open"
    host.do(f"/tables/{table}/bots")
    host.client.post(f"/tables/{table}/start", **start)
    assert site.tables.cache.get(table).status == "playing"


def test_registering_twice_signs_in_though_the_first_answer_was_lost(site):
    visitor = site.visitor()
    fields = {"name": unique("Twice"), "password": PASSWORD, "form_id": unique("form")}
    visitor.do("/register", fields)
    first = visitor.user
    visitor.client.delete_cookie("turnery_login")
    visitor.do("/register", fields)
    assert visitor.user == first


def test_reloading_a_new_token_makes_no_other(site):
    member, fields = site.member(), {"label": "script", "form_id": unique("form")}
    assert 'id="new-token"' in member.submit("/account/tokens", fields).text
    assert "That was done already" in member.read(member.do("/account/tokens", fields))
    assert len(site.services.accounts.store.api_tokens(member.user.id)) == 1


def test_a_preview_can_be_reloaded(site):
    member = site.member()
    fields = {"text": "A draft", "base": "0", "preview": "1", "form_id": unique("form")}
    for _ in range(2):
        assert "A draft" in member.submit("/help/lanterns/edit", fields).text


def test_switching_language_stays_on_the_page(site):
    def way_on(response):
        return re.search(r'action="/language">.*?name="next" value="([^"]*)', response.text, re.S)[
            1
        ]

    visitor = site.visitor()
    assert way_on(visitor.get("/register")) == "/register"
    assert way_on(visitor.get("/login?next=/help")) == "/login?next=/help"
    refused = visitor.submit("/register", name="Ann", password="short", next="/help")
    assert way_on(refused) == "/register?next=/help"
    assert way_on(visitor.get("/help?q=x")) == "/help?q=x"
