"""`--quick`: the tests that need no browser, no service and no server.

A test sorts itself by the fixtures that it uses. One that is slow for another reason has the
marker `slow`, or is in one of the places listed here, where tests run whole commands.
"""

import gc

import psycopg
import pytest

from support.server import Server

_LEFT_OUT = {"browser", "cluster", "engine", "postgres_url", "redis_url", "served", "each_site"}
_LEFT_OUT_PARAMETER = "postgres"
_SLOW_PLACES = (
    "tests/benchmarks/",
    "tests/site/test_server.py",
    "tests/soak/",
    "tests/studio/check/",
    "tests/studio/dev/test_command.py",
    "tests/studio/test_new.py",
    "tests/studio/test_tutorial.py",
    "tests/test_packaging.py",
)


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only the tests that need no services")


def pytest_configure(config):
    if config.getoption("quick"):
        gc.set_threshold(50_000)  # or the collector keeps walking the modules of all the tests


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[item for item in items if not _is_quick(item)])
        items[:] = filter(_is_quick, items)


def _is_quick(item):
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    return not (
        item.get_closest_marker("slow")
        or item.nodeid.startswith(_SLOW_PLACES)
        or _LEFT_OUT.intersection(item.fixturenames)
        or any(isinstance(value, str) and value == _LEFT_OUT_PARAMETER for value in parameters)
    )


@pytest.fixture(scope="session", autouse=True)
def _skip_what_no_fixture_shows(request):
    """A test that starts its own server or database is only known once it tries."""
    if not request.config.getoption("quick"):
        yield
        return

    def skip(*_args, **_options):
        pytest.skip("left to the full run")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Server, "start", skip)
        patch.setattr(psycopg, "connect", skip)
        yield
