"""pyproject.toml declares what the code imports, and constraints.txt pins within its ranges."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
DECLARED = {
    canonicalize_name(each.name): each.specifier
    for each in map(
        Requirement, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["postgres"]
    )
}


def imported_packages():
    for file in (ROOT / "framework").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


@pytest.mark.slow
def test_each_imported_library_is_declared():
    providers = packages_distributions()
    libraries = {*imported_packages()} - sys.stdlib_module_names - {"turnery", "pytest"}
    needed = {canonicalize_name(providers[name][0]) for name in libraries & providers.keys()}
    assert "flask" in needed and needed - DECLARED.keys() == set()


def test_each_pin_is_within_its_declared_range():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    pins = [line.split("==") for line in lines if "==" in line]
    pinned = {canonicalize_name(name): version for name, version in pins}
    assert [name for name, allowed in DECLARED.items() if pinned[name] not in allowed] == []


def test_engine_io_releases_that_would_send_no_pings_or_are_untried_are_left_out():
    assert [*DECLARED["python-engineio"].filter(["4.12.3", "4.13.1", "4.99"])] == []
