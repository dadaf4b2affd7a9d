"""The catalogue, its search, and a page as its readers see it."""

from dataclasses import dataclass

from flask import Blueprint, abort, render_template, request

from turnery.site.help.markdown import render, tidy
from turnery.site.help.pages import (
    FAQ,
    Page,
    best_language,
    find_page,
    number_in,
    requested_language,
    visible_pages,
    wiki,
)
from turnery.site.help.search import MAX_QUERY, SPELLINGS, excerpt, fold, spell_out, terms_of
from turnery.site.lobby.game_access import STATUSES
from turnery.site.services import services

blueprint = Blueprint("reading", __name__)


@dataclass(frozen=True)
class Hit:
    page: Page
    in_title: bool
    language: str | None
    excerpt: list[tuple[str, bool]]


@blueprint.get("", strict_slashes=False)
def catalogue() -> str:
    pages = visible_pages()
    ordered = sorted(pages.values(), key=lambda page: fold(page.title))
    query = tidy(request.args.get("q", "")).strip()[:MAX_QUERY]
    groups: dict[str, list[Page]] = {status: [] for status in STATUSES}
    statuses = services().game_access.statuses()
    for page in ordered:
        if page.module:
            groups[statuses[page.name]].append(page)
    return render_template(
        "help/catalogue.html",
        groups=groups,
        written=wiki().store.written(list(pages)),
        query=query,
        hits=_search(ordered, terms_of(query)) if query else None,
        faq=pages[FAQ],
        forum_url=services().settings.forum_url,
        max_query=MAX_QUERY,
    )


def _search(pages: list[Page], terms: list[str]) -> list[Hit]:
    """The pages that have every term in their name or their text; matching names first."""
    found = wiki().store.search(terms, SPELLINGS)
    hits = []
    for page in pages:
        names = spell_out(f"{page.title} {page.name}")
        sought = [term for term in terms if term not in names]
        editions = {
            language: words
            for language, words in found.get(page.name, {}).items()
            if all(map(spell_out(words).__contains__, sought))
        }
        if editions:
            language = best_language(editions)
            hits.append(
                Hit(page, not sought, language, excerpt(editions[language], sought or terms))
            )
        elif not sought:
            hits.append(Hit(page, True, None, []))
    return sorted(hits, key=lambda hit: not hit.in_title)


@blueprint.get("/<name>")
def show(name: str) -> str:
    """The page; with `revision` an older one; with `fragment` only its text, for the table."""
    page, store = find_page(name), wiki().store
    language = requested_language(page)
    revision = newest = store.newest(page.name, language)
    if "revision" in request.args:
        revision = store.revision(page.name, language, number_in(request.args, "revision"))
        if revision is None:
            abort(404)
    author = revision.user_id if revision else None
    return render_template(
        "help/text.html" if "fragment" in request.args else "help/page.html",
        page=page,
        language=language,
        revision=revision,
        newest=newest,
        document=render(revision.body if revision else ""),
        authors=services().accounts.names([author] if author else []),
        written=store.written([page.name])[page.name],
        edited=store.languages(page.name),
        locked=store.is_locked(page.name),
    )
