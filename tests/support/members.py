"""Registered people on a running server, who use its forms as a browser would."""

import re

import requests

from support.clients import LOGIN_COOKIE, PATIENCE


class Member:
    """Enters by "/register" or "/login". `client` is the same login, for the API."""

    def __init__(self, server, door, name, password):
        self._url = server.url
        self._session = requests.Session()
        self._session.trust_env = False
        self.submit(door, name=name, password=password)
        self.client = server.client(self._session.cookies[LOGIN_COOKIE])

    def read(self, path):
        response = self._session.get(self._url + path, timeout=PATIENCE)
        assert response.ok, (path, response.status_code)
        return response.text

    def submit(self, path, **fields):
        fields["csrf_token"] = re.search(r'"csrf-token" content="([^"]+)', self.read("/login"))[1]
        response = self._session.post(self._url + path, data=fields, timeout=PATIENCE)
        assert response.ok, (path, response.status_code, response.text)
        return response.text
