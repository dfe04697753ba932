"""Requests to a server that the test has started."""

import json
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit


def ask(url, body=None, headers=None):
    """A GET, or with a body a POST."""
    address = urlsplit(url)
    with closing(HTTPConnection(address.netloc, timeout=90)) as connection:
        headers = {"Content-Type": "application/json", **(headers or {})}
        connection.request("GET" if body is None else "POST", address.path, body, headers)
        answer = connection.getresponse()
        return SimpleNamespace(status=answer.status, headers=answer.headers, body=answer.read())


def post(url, **request):
    answer = ask(url, json.dumps(request))
    assert answer.status == 200, answer.body
    return json.loads(answer.body)
