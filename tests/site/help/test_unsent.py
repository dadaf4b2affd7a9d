"""An edit that does not reach the wiki comes back."""

import html
import re

from turnery.storage.errors import DatabaseUnavailable

TEXT = "An hour of work </textarea><b>& more"
FROM_EDITOR = {"Referer": "http://localhost/help/FAQ/edit"}


def send(visitor, game, **changes):
    base = re.search(r'name="base" value="(\d+)"', visitor.editor)[1]
    form = {"csrf_token": visitor.csrf, "text": TEXT, "summary": "Mine", "base": base} | changes
    return visitor.client.post(f"/help/{game}/edit?language=en", data=form, headers=FROM_EDITOR)


def editing(site, game):
    visitor = site.member()
    visitor.editor = visitor.get(f"/help/{game}/edit").text
    return visitor


def comes_back(response):
    text = re.search(r'name="text"[^>]*>\n(.*?)</textarea>', response.text, re.S)[1]
    return html.unescape(text) == TEXT and 'value="Mine"' in response.text


def test_after_signing_out_in_another_tab(site, game):
    visitor = editing(site, game)
    visitor.do("/logout")
    response = send(visitor, game)
    assert response.status_code == 401 and comes_back(response)
    assert "Sign in in a new tab" in response.text


def test_after_the_page_has_expired_and_then_it_saves(site, game):
    visitor = editing(site, game)
    visitor.client.delete_cookie("turnery_session")
    response = send(visitor, game)
    assert response.status_code == 403 and comes_back(response)
    assert "An hour of work" not in visitor.read(f"/help/{game}")
    visitor.editor = response.text
    token = re.search(r'name="csrf_token" value="([^"]+)', response.text)[1]
    assert send(visitor, game, csrf_token=token).status_code == 303
    assert "An hour of work" in visitor.read(f"/help/{game}")


def test_while_the_database_is_away(site, game, monkeypatch):
    def away(*_args):
        raise DatabaseUnavailable("no answer")

    visitor = editing(site, game)
    for way in ("read", "write"):
        monkeypatch.setattr(site.services.database, way, away)
    response = send(visitor, game)
    assert response.status_code == 503 and comes_back(response)
