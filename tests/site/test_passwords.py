"""Hashing a password must not hold up the games."""

import subprocess
import sys

from turnery.site.accounts.passwords import hash_password, password_matches

SERVER = """
from gevent import monkey
monkey.patch_all()
import gevent
from turnery.site.accounts import passwords

hashing = gevent.spawn(passwords.hash_password, "a long password")
turns = 0
while not hashing.ready():
    gevent.sleep(0)
    turns += 1
print(turns, passwords.password_matches(hashing.get(), "a long password"))
"""


def test_other_work_goes_on_while_a_password_is_hashed():
    output = subprocess.run([sys.executable, "-c", SERVER], capture_output=True, check=True).stdout
    turns, matches = output.split()
    assert int(turns) > 1
    assert matches == b"True"


def test_only_the_password_itself_matches():
    stored = hash_password("mot de passe é")
    assert password_matches(stored, "mot de passe é")
    assert not password_matches(stored, "mot de passe e")
    assert not password_matches(None, "mot de passe é")
