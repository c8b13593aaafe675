import sqlite3

import pytest


@pytest.fixture
def read_only(monkeypatch):
    """File modes do not bind root."""
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda to, **more: connect(to.partition("?")[0] + "?mode=ro", **more))
