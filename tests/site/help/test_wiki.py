"""The help pages, through their forms, on both databases."""

import html
import re
from threading import Barrier
from xml.etree import ElementTree

import pytest

from support.records import add_game, link, load, member, update_module
from support.table_services import at_once
from support.visitors import open_site, text_of
from turnery.site.help.wiki import MAX_TEXT, Wiki
from turnery.site.web.limits import WIKI_EDIT
from turnery.storage.help import HelpStore

FRENCH = {"Accept-Language": "fr"}
ATOM = {"": "http://www.w3.org/2005/Atom"}


def form_of(response):
    text = re.search(r'name="text"[^>]*>(.*?)</textarea>', response.text, re.S)[1]
    base = re.search(r'name="base" value="(\d+)"', response.text)[1]
    return {"text": html.unescape(text), "base": base}


def draft(visitor, game, old, new):
    form = form_of(visitor.get(f"/help/{game}/edit"))
    assert old in form["text"]
    return form | {"text": form["text"].replace(old, new)}


def edit(visitor, game, old, new, **more):
    visitor.do(f"/help/{game}/edit", draft(visitor, game, old, new), **more)


def kinds(site, game):
    changes = HelpStore(site.services.database).history(game, "en", 1000, 1000)
    return [change.kind for change in reversed(changes)]


def test_the_catalogue_is_alphabetical_under_each_status(site):
    titles = {"Zebra": "beta", "Élan": "beta", "abacus": "beta", "Hush": "alpha", "Old": "removed"}
    for title, status in titles.items():
        site.services.game_access.set_status(add_game(site, title), status)
    assert re.search(
        "Available .*Auction .*Beta abacus Élan Zebra Alpha Hush Removed Old",
        member(site, role="admin").read("/help"),
    )
    assert "Hush" not in site.visitor().read("/help")


def test_an_alpha_game_is_nowhere_for_outsiders(site, game):
    insider, outsider = member(site), member(site)
    site.services.game_access.set_status(game, "alpha")
    site.services.game_access.store.set_role(insider.id, game, "invitee")
    edit(insider, game, "gavel", "zither")
    for path in ("/help?q=zither", "/help/recent-changes", "/help/changes.atom"):
        assert f"/help/{game}" in insider.get(path).text
        assert f"/help/{game}" not in outsider.get(path).text
    for tail in ("", "?fragment=1", "/edit", "/history", "/diff?new=1"):
        assert outsider.get(f"/help/{game}{tail}").status_code == 404
    assert outsider.submit(f"/help/{game}/edit", text="x", base=2).status_code == 404
    site.services.game_access.set_status(game, "available")


def test_search_covers_names_and_current_text_whatever_the_case_and_accents(site):
    game, ann = add_game(site, "Crème Caramel"), member(site)
    edit(ann, game, "gavel", "**Flûte** 100%")

    def finds(query):
        return "Crème Caramel" in ann.read("/help", query_string={"q": query})

    assert all(map(finds, ["CREME", "flute", "caramel flute", "100%", "marteau"]))
    assert not any(map(finds, ["gavel", "flute oboe", "fl_te", "%%", "\\"]))
    assert "Frequently asked questions Getting started" in ann.read("/help?q=need an account")


def test_the_page_follows_the_readers_language(site, game):
    ann = member(site)
    assert "marteau" in ann.read(f"/help/{game}", headers=FRENCH)
    assert "Faut-il un compte" in ann.read("/help/faq", headers=FRENCH)
    ann.do(f"/help/{game}/edit?language=fr", text="Un maillet.", base=1)
    assert "maillet" in ann.read(f"/help/{game}", headers=FRENCH)
    assert "gavel" in ann.read(f"/help/{game}")
    ann.do(f"/help/{game}/edit?language=fr", text="", base=2)
    assert "gavel" in ann.read(f"/help/{game}", headers=FRENCH)


def test_the_fragment_is_only_the_text(site, game):
    fragment = site.visitor().read(f"/help/{game}?fragment=1")
    assert fragment == "Bidding Everybody bids once. Winning The highest bid takes the gavel."


def test_a_game_without_help_links_to_creating_it(site):
    game, ann = add_game(site, with_help=False), member(site)
    red_link = f'class="help-missing" href="/help/{game}/edit"'
    assert red_link in ann.get("/help").text
    assert "Write something first" in text_of(ann.submit(f"/help/{game}/edit", text=" ", base=0))
    ann.do(f"/help/{game}/edit", text="Bid high.", base=0)
    assert red_link not in ann.get("/help").text
    assert "Bid high." in site.visitor().read(f"/help/{game}")


def test_only_registered_users_edit(site, game):
    for visitor, door in ((site.visitor(), "/login"), (site.guest(), "/register")):
        assert visitor.get(f"/help/{game}/edit").location.startswith(door)
        assert visitor.submit(f"/help/{game}/edit", text="x", base=1).status_code == 401
        assert visitor.submit(f"/help/{game}/revert", base=1, revision=1).location.startswith(door)
    assert kinds(site, game) == ["module"]


def test_a_preview_and_an_unchanged_text_make_no_revision(site, game):
    ann = member(site)
    preview = ann.submit(f"/help/{game}/edit", draft(ann, game, "gavel", "**cup**"), preview=1)
    assert "<strong>cup</strong>" in preview.text
    edit(ann, game, "\n", "\r\n")
    assert kinds(site, game) == ["module"]


def test_history_diff_and_revert(site, game):
    ann, bob = member(site), member(site)
    edit(ann, game, "gavel", "cup", summary="A <b>prize</b>")
    assert f"A <b>prize</b> Current {ann.name}" in bob.read(f"/help/{game}/history")
    assert re.search(
        r"<del>gavel</del>.*<ins>cup</ins>", bob.get(f"/help/{game}/diff?new=2").text, re.S
    )
    bob.do(f"/help/{game}/revert", revision=1, base=1)
    assert "nothing was restored" in bob.read(f"/help/{game}/history")
    bob.do(f"/help/{game}/revert", revision=1, base=2)
    assert "takes the gavel" in ann.read(f"/help/{game}")
    assert "takes the cup" in ann.read(f"/help/{game}?revision=2")
    assert kinds(site, game) == ["module", "edit", "revert"]


def test_a_long_history_is_paged(site, game):
    ann, wiki = member(site), Wiki(site.services.database)
    ann.get(f"/help/{game}")
    for base in range(1, 52):
        wiki.save(game, "en", f"Take {base}", base=base, user=ann.user)
    last = ann.get(link(ann.get(f"/help/{game}/history"), "next"))
    assert re.findall(r'aria-label="Revision (\d+)"', last.text) == ["2", "1"]
    assert link(last, "next") is None


def test_a_conflict_warns_and_offers_both_edits(site, game):
    ann, bob = member(site), member(site)
    late = draft(bob, game, "gavel", "cup")
    edit(ann, game, "once", "twice")
    answer = bob.submit(f"/help/{game}/edit", late)
    assert answer.status_code == 409
    assert "cup" not in ann.read(f"/help/{game}")
    bob.do(f"/help/{game}/edit", form_of(answer))
    assert "bids twice. Winning The highest bid takes the cup." in ann.read(f"/help/{game}")


def test_clashing_edits_are_both_shown_and_the_marks_cannot_be_saved(site, game):
    ann, bob = member(site), member(site)
    late = draft(bob, game, "gavel", "cup")
    edit(ann, game, "gavel", "crown")
    offered = form_of(bob.submit(f"/help/{game}/edit", late))
    assert re.search(r"<<<<<<< .*cup\.\n=======\n.*crown\.\n>>>>>>> ", offered["text"], re.S)
    again = bob.submit(f"/help/{game}/edit", offered)
    assert again.status_code == 400
    assert form_of(again) == offered


def test_of_simultaneous_saves_one_wins_and_the_rest_get_their_text_back(site, game, monkeypatch):
    editors = {word: member(site) for word in ("cup", "crown", "medal", "ribbon")}
    forms = {word: draft(visitor, game, "gavel", word) for word, visitor in editors.items()}
    all_have_checked, add = Barrier(len(editors), timeout=60), HelpStore.add

    def add_together(*arguments):
        all_have_checked.wait()
        return add(*arguments)

    monkeypatch.setattr(HelpStore, "add", add_together)
    saves = [lambda w=word: editors[w].submit(f"/help/{game}/edit", forms[w]) for word in editors]
    answers = dict(zip(editors, at_once(*saves), strict=True))
    [winner] = [word for word, answer in answers.items() if answer.status_code == 303]
    assert f"takes the {winner}" in site.visitor().read(f"/help/{game}")
    for word in answers.keys() - {winner}:
        assert answers[word].status_code == 409
        assert all(each in form_of(answers[word])["text"] for each in (word, winner))
    assert kinds(site, game) == ["module", "edit"]


def test_a_module_update_reaches_the_page_but_never_wipes_an_edit(site, game):
    ann = member(site)
    ann.get(f"/help/{game}")
    update_module(site, game, "help.md", "once", "twice")
    edit(ann, game, "gavel", "cup")
    update_module(site, game, "help.md", "twice", "thrice")
    assert "bids thrice. Winning The highest bid takes the cup." in ann.read(f"/help/{game}")
    update_module(site, game, "help.md", "gavel", "mallet")
    assert "takes the cup" in ann.read(f"/help/{game}")
    assert "<ins>mallet</ins>" in ann.get(f"/help/{game}/diff?new=5").text
    assert "mallet" in form_of(ann.get(f"/help/{game}/edit?start=module"))["text"]
    (site.games / game / "help.md").unlink()
    load(site, game)
    assert "takes the cup" in ann.read(f"/help/{game}")
    assert kinds(site, game) == ["module", "module", "edit", "merged", "kept"]


def test_workers_that_start_together_take_a_module_in_once(site, game):
    wiki = Wiki(site.services.database)
    at_once(*[lambda: wiki.take_in(game, site.games / game)] * 4)
    assert kinds(site, game) == ["module"]


def test_a_lock_stops_all_but_admins(site, game):
    ann, admin = member(site), member(site, role="admin")
    begun = draft(ann, game, "gavel", "cup")
    assert ann.submit(f"/help/{game}/lock", locked=1).status_code == 403
    admin.do(f"/help/{game}/lock", locked=1)
    refused = ann.submit(f"/help/{game}/edit", begun)
    assert (refused.status_code, form_of(refused)) == (403, begun)
    edit(admin, game, "once", "twice")
    assert ann.submit(f"/help/{game}/revert", revision=1, base=2).status_code == 403
    assert ann.submit(f"/help/{game}/edit?language=fr", text="x", base=1).status_code == 403
    admin.do(f"/help/{game}/lock", locked=0)
    edit(ann, game, "gavel", "cup")
    assert kinds(site, game) == ["module", "edit", "edit"]


def test_what_is_too_long_comes_back_with_the_reason(site, game):
    ann, longest = member(site), {"text": "語" * MAX_TEXT, "base": "1"}
    for form, reason in (
        (longest | {"text": "x" * (MAX_TEXT + 1)}, f"the limit is {MAX_TEXT}"),
        ({"text": "x", "base": "1", "summary": "s" * 201}, "at most 200"),
        ({"text": "- a\n" * 5000 + "- b", "base": "1"}, "too many links, list items"),
    ):
        answer = ann.submit(f"/help/{game}/edit", form)
        assert answer.status_code == 400
        assert reason in text_of(answer)
        assert form_of(answer)["text"] == form["text"]
    ann.do(f"/help/{game}/edit", longest)


@pytest.mark.parametrize(
    "tail",
    ["?revision=9", "?revision=²", f"?revision={10**30}", "?language=xx", "/diff", "/diff?new=0"],
)
def test_a_bad_address_is_refused(site, tail):
    assert site.visitor().get(f"/help/auction{tail}").status_code in (400, 404)


def test_the_feed_is_atom_and_outlives_its_authors(site, game):
    ann, reader = member(site), site.visitor()
    reader.get("/help")
    edit(ann, game, "gavel", "cup", summary="<b>&\x07 ]]>")

    def newest():
        return ElementTree.fromstring(reader.get("/help/changes.atom").data).find("entry", ATOM)

    assert newest().findtext("summary", None, ATOM) == "<b>& ]]>"
    assert newest().findtext("author/name", None, ATOM) == ann.name
    assert "<ins>cup</ins>" in reader.get(newest().find("link", ATOM).get("href")).text
    site.services.accounts.delete(ann.user)
    assert newest().findtext("author/name", None, ATOM) == "Former player"
    assert "Former player" in reader.read(f"/help/{game}/history")
    known = {"If-None-Match": reader.get("/help/changes.atom").headers["ETag"]}
    assert reader.get("/help/changes.atom", headers=known).status_code == 304


def test_the_forum_link_is_the_operators(site, tmp_path):
    assert "Forum" not in site.visitor().read("/help")
    with open_site(tmp_path, forum_url="https://forum.example.org/") as other:
        assert 'href="https://forum.example.org/"' in other.visitor().get("/help").text


def test_too_many_edits_are_refused_and_the_text_kept(tmp_path):
    with open_site(tmp_path, rate_limits=True) as limited:
        ann = member(limited)
        for base in range(1, WIKI_EDIT.count + 1):
            ann.do("/help/faq/edit", text=f"Take {base}", base=base)
        answer = ann.submit("/help/faq/edit", text="One more", base=base + 1)
        assert (answer.status_code, form_of(answer)["text"]) == (429, "One more")


def test_search_passes_over_ligatures_and_the_punctuation_around_words(site):
    game, ann = add_game(site, "Œuf Surprise"), member(site)
    edit(ann, game, "gavel", "cœur of a sœur and a boeuf")
    for query in ("coeur", "CŒUR", "bœuf", '"soeur"', "“coeur boeuf”", "coeur?", "« sœur » ?"):
        page = ann.get("/help", query_string={"q": query}).text
        assert re.search("<mark>(cœur|sœur|boeuf)</mark>", page), query
    assert "Œuf Surprise" in ann.read("/help?q=oeuf+surprise!")


def test_an_emptied_page_still_leads_to_its_history(site, game):
    ann = member(site)
    ann.do(f"/help/{game}/edit?language=en", text="", base=1, summary="All gone")
    english = f"/help/{game}/history?language=en"
    assert english in ann.get(f"/help/{game}").text
    assert english in ann.get(f"/help/{game}/history?language=fr").text
    assert "All gone" in ann.read(f"/help/{game}/history")


@pytest.mark.parametrize("mark", ["=======", "<<<<<<<", ">>>>>>>"])
def test_a_leftover_mark_is_not_saved(site, game, mark):
    text = f"Mine\n{mark}\nTheirs"
    response = member(site).submit(f"/help/{game}/edit", text=text, base=1)
    assert (response.status_code, form_of(response)["text"]) == (400, text)


def test_the_editor_says_that_a_first_heading_is_dropped(site, game):
    ann, told = member(site), "on the first line is not shown"
    assert told in ann.read(f"/help/{game}/edit")
    for text, is_told in (("# Title\n\nWords", True), ("## Part\n\nWords", False)):
        preview = ann.submit(f"/help/{game}/edit", text=text, base=1, preview=1)
        assert (told in text_of(preview)) == is_told
