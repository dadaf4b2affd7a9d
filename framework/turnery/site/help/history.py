"""What changed: one page's history and diffs, and the whole wiki's list and Atom feed."""

import uuid
from datetime import UTC, datetime
from typing import Any

from flask import Blueprint, Response, abort, render_template, request

from turnery.site.help.compare import differences
from turnery.site.help.pages import find_page, number_in, requested_language, visible_pages, wiki
from turnery.site.services import services
from turnery.storage.help import Change

blueprint = Blueprint("history", __name__)

PAGE_SIZE = 50


def _authors(*changes: Change) -> dict[int, str]:
    return services().accounts.names({c.user_id for c in changes if c.user_id is not None})


@blueprint.get("/<name>/history")
def history(name: str) -> str:
    page, store = find_page(name), wiki().store
    edited = store.languages(page.name)
    language = requested_language(page, among=edited)
    newest = store.newest(page.name, language)
    up_to = number_in(request.args, "up_to", newest.number if newest else 0)
    changes = store.history(page.name, language, up_to, PAGE_SIZE)
    return render_template(
        "help/history.html",
        page=page,
        language=language,
        newest=newest,
        changes=changes,
        authors=_authors(*changes),
        locked=store.is_locked(page.name),
        page_size=PAGE_SIZE,
        edited=edited,
    )


@blueprint.get("/<name>/diff")
def diff(name: str) -> str:
    """From revision `old` to `new`; without `old`, what `new` itself changed."""
    page, store = find_page(name), wiki().store
    language = requested_language(page)
    second = number_in(request.args, "new")
    first, second = sorted((number_in(request.args, "old", max(second - 1, 0)), second))
    old, new = (store.revision(page.name, language, number) for number in (first, second))
    if new is None:
        abort(404)
    module_changes = None
    if new.kind == "kept" and new.shipped:
        earlier = store.shipped(page.name, language, new.number - 1)
        module_changes = differences(earlier or "", new.shipped)
    return render_template(
        "help/diff.html",
        page=page,
        language=language,
        old=old,
        new=new,
        newest=store.newest(page.name, language),
        changes=differences(old.body if old else "", new.body),
        module_changes=module_changes,
        authors=_authors(old or new, new),
        locked=store.is_locked(page.name),
    )


def _recent() -> dict[str, Any]:
    pages = visible_pages()
    changes = wiki().store.recent(list(pages), PAGE_SIZE)
    return {"pages": pages, "changes": changes, "authors": _authors(*changes)}


@blueprint.get("/recent-changes")
def recent() -> str:
    return render_template("help/recent.html", **_recent())


@blueprint.get("/changes.atom")
def feed() -> Response:
    site = uuid.uuid5(uuid.NAMESPACE_URL, services().database.site_id())
    xml = render_template(
        "help/feed.xml",
        root=(services().settings.public_url or request.host_url).rstrip("/"),
        urn=lambda *parts: uuid.uuid5(site, "/".join(map(str, parts))).urn,
        instant=lambda at: datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds"),
        **_recent(),
    )
    response = Response(xml, mimetype="application/atom+xml")
    response.add_etag()
    response.make_conditional(request)
    return response
