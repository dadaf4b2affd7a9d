"""The manual's Python examples run, its links lead somewhere, and it names the whole API."""

import re
import sys
from pathlib import Path
from types import ModuleType

import pytest
from click.testing import CliRunner

import turnery
from turnery.cli import main
from turnery.engine.match import Rules

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CODE = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)


def examples(page, language="python"):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", CODE.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
def test_examples_run(page, monkeypatch, tmp_path):
    module = ModuleType("example")
    monkeypatch.setitem(sys.modules, "example", module)
    monkeypatch.chdir(tmp_path)
    for example in examples(page):
        exec(compile(example, page.name, "exec"), vars(module))
    for name, value in list(vars(module).items()):
        if name.startswith("test_"):
            value()
        elif isinstance(value, type) and value.__base__ is turnery.Game:
            assert Rules(value).game is value


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", CODE.sub("", page.read_text()))
    for path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_the_reference_names_the_whole_api():
    reference = (ROOT / "docs" / "reference.md").read_text()
    assert [name for name in turnery.__all__ if not re.search(rf"`{name}\b", reference)] == []


@pytest.mark.slow
def test_the_readmes_game_is_whole(tmp_path):
    folder = tmp_path / "bluff"
    folder.mkdir()
    for name, language in [
        ("game.py", "python"),
        ("view.html", "jinja"),
        ("gameinfos.json", "json"),
    ]:
        (folder / name).write_text(examples(PAGES[0], language)[0])
    checked = CliRunner().invoke(main, ["check", str(folder)])
    assert checked.exit_code == 0, checked.output
