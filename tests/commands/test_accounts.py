"""`turnery create-admin` and `turnery reset-password`."""

import pytest
from click.testing import CliRunner

from support.databases import database, database_url  # noqa: F401
from turnery.cli import main
from turnery.site.accounts.service import Accounts
from turnery.tables.bus import Bus


@pytest.fixture
def accounts(database):
    return Accounts(database, Bus())


@pytest.fixture
def run(database_url):
    def invoke(*arguments, password=""):
        return CliRunner().invoke(main, [*arguments, "--database", database_url], f"{password}\n")

    return invoke


def test_the_first_admin_is_made_with_a_sound_password(run, accounts):
    weak = run("create-admin", "Ada", password="short")
    assert (weak.exit_code, accounts.named("Ada")) == (1, None)
    assert "at least 8 characters" in weak.output
    assert run("create-admin", "Ada", password="a long password").exit_code == 0
    assert accounts.check_credentials("ada", "a long password").is_admin


def test_whoever_took_the_name_first_is_not_promoted_by_accident(run, accounts):
    accounts.register("admin", "their own password")
    assert "--existing" in run("create-admin", "admin", password="a long password").output
    assert not accounts.named("admin").is_admin
    assert run("create-admin", "admin", "--existing").exit_code == 0
    assert accounts.named("admin").is_admin


def test_a_reset_password_ends_every_login(run, accounts):
    user = accounts.register("Ada", "the old password")
    token = accounts.open_login(user)
    assert run("reset-password", "Ada", password="the new password").exit_code == 0
    assert accounts.authenticate(token) is None
    assert accounts.check_credentials("Ada", "the new password") == user
    assert "no registered user is called Bob" in run("reset-password", "Bob").output
