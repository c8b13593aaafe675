import zlib

import numpy as np
import pytest

from moeqa.store.database import Store


class HashEncoder:
    """Stands in for the network, where a test is about rows and not about answers."""

    fingerprint = "hash"

    def __call__(self, texts):
        return np.array([list(zlib.crc32(text.encode()).to_bytes(4)) for text in texts], np.float32).reshape(-1, 4)


@pytest.fixture
def quick_encoder(monkeypatch):
    monkeypatch.setattr("moeqa.cli.storing.load_encoder", lambda _: HashEncoder())
    return HashEncoder()


@pytest.fixture
def store(tmp_path):
    return tmp_path / "shop.db"


@pytest.fixture
def index(cli, write, store):
    def run(content, *flags):
        code, out, err = cli("index", write("export.csv", content), "--store", store, *flags)
        assert code == 0, err
        return out

    return run


@pytest.fixture
def refusal(cli, write, store):
    """The error of an import that must leave the store as it is."""

    def run(content, *flags):
        before = store.read_bytes()
        code, _, err = cli("index", write("export.csv", content), "--store", store, *flags)
        assert (code, store.read_bytes() == before) == (1, True)
        return err

    return run


@pytest.fixture
def stored(store):
    return lambda product="A": {e.review.id: e.review.text for e in Store(store, None).reviews(product)}
