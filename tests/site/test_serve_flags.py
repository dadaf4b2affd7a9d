"""What `turnery serve` makes of its flags and of the system, before it serves."""

import resource
import sys

import click
import pytest
from click.testing import CliRunner

from support.server import Server
from turnery.commands.serve import command
from turnery.site.server.listener import allow_many_sockets

INFINITE = resource.RLIM_INFINITY


def public_url(text):
    return command.make_context("serve", ["--public-url", text]).params["public_url"]


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        ("https://Würfel.test/", "https://xn--wrfel-kva.test"),
        ("https://w%C3%BCrfel.test", "https://xn--wrfel-kva.test"),
        ("https://straße.test:8443", "https://xn--strae-oqa.test:8443"),
        ("https://例え。test", "https://xn--r8jz45g.test"),
        (" HTTPS://Games.test:0443 ", "https://games.test"),
        ("http://my_club.test:", "http://my_club.test"),
        ("http://[0:0::1]:8000", "http://[::1]:8000"),
    ],
)
def test_the_public_url_becomes_the_origin_that_browsers_send(given, origin):
    assert public_url(given) == origin


@pytest.mark.parametrize(
    "given", ["https://ann@a.test", "https://a.test#top", "https://a b.test", "https://", "a.test"]
)
def test_what_is_no_origin_is_refused(given):
    with pytest.raises(click.BadParameter):
        public_url(given)


def test_a_host_in_another_script_lets_its_own_pages_in(tmp_path):
    with Server(tmp_path, flags=["--public-url", "https://würfel.test"]) as server:
        assert server.anonymous().socket(origin="https://xn--wrfel-kva.test").call("lobby") == {}


def test_machines_of_one_site_offer_long_polling_only_if_sessions_stick(
    cluster, tmp_path, redis_url
):
    polling = "/socket.io/?EIO=4&transport=polling"
    assert [each.anonymous().get(polling).status_code for each in cluster] == [400, 400]
    with Server(tmp_path, redis=redis_url, flags=["--sticky-sessions"]) as server:
        assert server.anonymous().get(polling).ok


def test_sessions_cannot_stick_to_one_of_several_workers():
    flags = ["--workers", "2", "--redis", "redis://127.0.0.1", "--sticky-sessions"]
    assert "needs --workers 1" in CliRunner().invoke(command, flags).output


def test_without_unix_it_says_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "resource", None)
    assert "needs a Unix-like system" in CliRunner().invoke(command, []).output


@pytest.mark.parametrize(
    ("soft", "hard", "kernel", "raised"),
    [
        (256, INFINITE, 61_440, 24_576),  # macOS
        (256, INFINITE, 10_240, 10_240),
        (1024, 524_288, 2**20, 524_288),  # systemd
        (2**21, 2**21, 2**21, 2**21),
    ],
)
def test_the_file_limit_is_raised_as_far_as_the_system_allows(
    monkeypatch, soft, hard, kernel, raised
):
    limits = [(soft, hard)]

    def set_limit(_kind, wanted):
        if wanted[0] == INFINITE or wanted[0] > kernel:
            raise ValueError("current limit exceeds maximum limit")
        limits.append(wanted)

    monkeypatch.setattr(resource, "getrlimit", lambda _kind: limits[-1])
    monkeypatch.setattr(resource, "setrlimit", set_limit)
    allow_many_sockets()
    assert limits[-1] == (raised, hard)
