"""Runs axe on a page."""

from axe_playwright_python.sync_playwright import Axe


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    grave = {
        fault["id"]: [(node["html"], node["failureSummary"]) for node in fault["nodes"][:3]]
        for fault in violations
        if fault["impact"] in ("serious", "critical")
    }
    assert not grave, grave
