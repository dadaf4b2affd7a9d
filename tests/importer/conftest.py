"""Small BGA projects, made up for these tests, and what `turnery import` makes of them."""

import shutil
from pathlib import Path

import pytest

from turnery.importer.importing import import_project

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture(scope="package")
def ferry(tmp_path_factory):
    """The report on a project in the older layout."""
    return import_project(FIXTURES / "ferry", "ferry", tmp_path_factory.mktemp("imported"))


@pytest.fixture(scope="package")
def orchard(tmp_path_factory):
    """The same for one with state classes, which lies in a subfolder."""
    return import_project(FIXTURES / "orchard", "orchard", tmp_path_factory.mktemp("imported"))


@pytest.fixture
def source(tmp_path):
    """A copy of the older project, to change."""
    return Path(shutil.copytree(FIXTURES / "ferry", tmp_path / "bga"))
