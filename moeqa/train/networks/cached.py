"""Keeps a network's outputs on disk, so that long jobs resume and variants share their work."""

import hashlib
import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from moeqa.networks.runtime import Network, TextOrPair

_CHUNK = 512
_MOST_BYTES = 2 * 2**30  # the vectors of the paper's corpus would take over 100 GB


class CachedNetwork:
    def __init__(self, network: Network, folder: Path) -> None:
        self._network = network
        self.fingerprint = network.fingerprint
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / f"{network.fingerprint}.db"
        self._database = sqlite3.connect(self._path, timeout=600)
        self._database.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
            "CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, output BLOB)"
        )

    def __call__(self, inputs: Sequence[TextOrPair]) -> np.ndarray:
        from tqdm import tqdm

        if not inputs:
            return self._network(inputs)
        keys = [hashlib.blake2b(repr(item).encode(), digest_size=12).digest() for item in inputs]
        known = {key: self._stored(key) for key in keys}
        missing = {key: item for key, item in zip(keys, inputs, strict=True) if known[key] is None}
        # Networks that pad their batches do better on texts of one length.
        order = sorted(missing, key=lambda key: len(repr(missing[key])))
        for start in tqdm(range(0, len(order), _CHUNK), desc="encoding", delay=30, disable=None, leave=False):
            chunk = order[start : start + _CHUNK]
            outputs = self._network([missing[key] for key in chunk]).astype(np.float32)
            fresh = [(key, output.tobytes()) for key, output in zip(chunk, outputs, strict=True)]
            if self._path.stat().st_size < _MOST_BYTES:
                with self._database:
                    self._database.executemany("INSERT OR REPLACE INTO outputs VALUES (?, ?)", fresh)
            known.update(fresh)
        return np.frombuffer(bytearray().join(known[key] or b"" for key in keys), np.float32).reshape(len(keys), -1)

    def __reduce__(self) -> str | tuple[Any, ...]:
        """Workers get the bare network: SQLite cannot be shared between machines."""
        return self._network.__reduce__()

    def _stored(self, key: bytes) -> bytes | None:
        row = self._database.execute("SELECT output FROM outputs WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None
