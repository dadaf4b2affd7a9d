"""Edit, preview, revert and lock. Whatever goes wrong with an edit, its author gets it back."""

from dataclasses import dataclass, replace
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from turnery.engine.errors import Refusal
from turnery.engine.text import _
from turnery.site.accounts.identity import current_user, require_admin, require_member, translate
from turnery.site.help.compare import Lines, differences, merge
from turnery.site.help.markdown import render, tidy
from turnery.site.help.pages import Page, find_page, number_in, requested_language, wiki
from turnery.site.help.wiki import (
    CLASH_END,
    CLASH_MIDDLE,
    CLASH_START,
    MAX_SUMMARY,
    EditConflict,
    check_size,
)
from turnery.site.services import services
from turnery.site.web.errors import on_failure_of, status_of, tell
from turnery.site.web.forms import changed_nothing
from turnery.site.web.limits import WIKI_EDIT, Rate
from turnery.storage.accounts import User

blueprint = Blueprint("editing", __name__)

PREVIEW = Rate("wiki_preview", 10, 60)
_SIGNED_OUT = _("You are not signed in to an account. Sign in, then come back here and save.")


@dataclass(frozen=True)
class Draft:
    """What the editor's form holds. `base` is the revision it began from, or 0."""

    page: Page
    language: str
    base: int
    text: str
    summary: str = ""

    def base_text(self) -> str:
        revision = wiki().store.revision(self.page.name, self.language, self.base)
        return revision.body if revision else ""


@blueprint.get("/<name>/edit")
def edit(name: str) -> str:
    page, user, store = find_page(name), require_member(), wiki().store
    wiki().require_unlocked(page.name, user)
    language = requested_language(page)
    newest = store.newest(page.name, language)
    if newest is None:
        original = store.newest(page.name, "en")  # a translation starts from the English text
        return _editor(Draft(page, language, 0, original.body if original else ""))
    text = newest.body
    if request.args.get("start") == "module":
        text = store.shipped(page.name, language, newest.number) or text
    return _editor(Draft(page, language, newest.number, text))


@blueprint.post("/<name>/edit")
def submit(name: str) -> ResponseReturnValue:
    user = current_user()
    if user is None or user.is_guest:
        raise Refusal("unauthorized", _SIGNED_OUT)
    page, form = find_page(name), request.form
    draft = Draft(
        page,
        requested_language(page),
        number_in(form, "base"),
        tidy(form["text"]),
        tidy(form.get("summary", "")),
    )
    try:
        services().limits.check(PREVIEW if "preview" in form else WIKI_EDIT, user.id)
        check_size(draft.text, wiki().store.newest(page.name, draft.language))
        return _preview(draft) if "preview" in form else _save(draft, user)
    except EditConflict:
        return _conflict(draft), 409
    except Refusal as refusal:
        return _editor(draft, problem=translate(refusal)), status_of(refusal)


def _unsent(status: int, code: str, reason: str) -> str:
    """The editor for an edit that did not get as far as the wiki."""
    user = current_user()
    needs_account = status < 500 and (user is None or user.is_guest)
    if needs_account:
        reason = translate(_SIGNED_OUT)
    elif code == "csrf":
        reason = translate(_("The page had expired. Look the text over and save again."))
    name, language = (request.view_args or {})["name"], request.args.get("language")
    return render_template(
        "help/unsent.html",
        address=url_for("help.editing.submit", name=name, language=language),
        sent={
            key: request.form.get(key, "").replace("\0", "") for key in ("text", "summary", "base")
        },
        needs_account=needs_account,
        reason=reason,
    )


on_failure_of("help.editing.submit", _unsent)


def _preview(draft: Draft) -> str:
    changed_nothing()
    changes = differences(draft.base_text(), draft.text)
    return _editor(draft, document=render(draft.text), changes=changes)


def _save(draft: Draft, user: User) -> ResponseReturnValue:
    changed = wiki().save(
        draft.page.name,
        draft.language,
        draft.text,
        base=draft.base,
        user=user,
        summary=draft.summary,
    )
    tell(_("Your changes are saved. Thank you!") if changed else _("The page already reads so."))
    return redirect(draft.page.url(language=draft.language), 303)


def _conflict(draft: Draft) -> str:
    """The editor again, holding both edits, for the author to look over."""
    newest = wiki().store.newest(draft.page.name, draft.language)
    if newest is None:
        abort(400)
    base = draft.base_text()
    text, clashed = merge(base, draft.text, newest.body, _side_by_side)
    return _editor(
        replace(draft, base=newest.number, text=text),
        conflict=differences(base, newest.body),
        clashed=clashed,
        own_text=draft.text,
    )


def _side_by_side(ours: Lines, theirs: Lines) -> Lines:
    start = f"{CLASH_START} {translate(_('Your version'))}"
    end = f"{CLASH_END} {translate(_('Their version'))}"
    return [start, *ours, CLASH_MIDDLE, *theirs, end]


def _editor(draft: Draft, **extra: Any) -> str:
    return render_template(
        "help/edit.html",
        page=draft.page,
        language=draft.language,
        draft=draft,
        locked=wiki().store.is_locked(draft.page.name),
        max_summary=MAX_SUMMARY,
        **extra,
    )


@blueprint.post("/<name>/revert")
def revert(name: str) -> ResponseReturnValue:
    page, user = find_page(name), require_member()
    language, base = requested_language(page), number_in(request.form, "base")
    old = wiki().store.revision(page.name, language, number_in(request.form, "revision"))
    if old is None:
        abort(404)
    services().limits.check(WIKI_EDIT, user.id)
    try:
        changed = wiki().save(
            page.name, language, old.body, base=base, user=user, restores=old.number
        )
    except EditConflict:
        tell(_("The page has changed meanwhile, so nothing was restored. Look again."), "error")
        return redirect(page.url("history.history", language), 303)
    restored = _("Revision {number} is restored.", number=old.number)
    tell(restored if changed else _("The page already reads so."))
    return redirect(page.url(language=language), 303)


@blueprint.post("/<name>/lock")
def lock(name: str) -> ResponseReturnValue:
    page = find_page(name)
    require_admin()
    locked = request.form.get("locked") == "1"
    wiki().store.set_locked(page.name, locked)
    tell(_("The page is locked.") if locked else _("The page is open to edits again."))
    return redirect(page.url(), 303)
