"""Highlights are computed once for a product's revision, a model and a bank, and kept in the store."""

import json
import logging
import threading
from collections.abc import Callable
from dataclasses import fields
from functools import cached_property
from typing import NamedTuple

from cachetools import LRUCache

import moeqa
from moeqa.answer.highlights import Highlight
from moeqa.answer.highlights.bank import bank_text
from moeqa.answer.results import Evidence
from moeqa.errors import MoEQAError
from moeqa.networks.runtime import digest
from moeqa.predict.folder import MODEL_FOLDER, Model
from moeqa.store.database import Store
from moeqa.store.own_questions import OwnQuestions

_log = logging.getLogger(__name__)
_UNSAVED_CHARS = 32 * 2**20


class Kept(NamedTuple):
    highlights: list[Highlight]
    is_current: bool  # else reviews have been added since. One that was changed, hidden or deleted is never quoted.


class Keeper:
    """Safe to share between threads. What a store cannot take, as when it is read-only, stays in memory."""

    def __init__(self, model: Model, store: Store, compute: Callable[[str, list[str]], list[Highlight]]) -> None:
        self._model, self._store, self._compute = model, store, compute
        self._own_questions = OwnQuestions(store.file)
        self._lock = threading.Lock()
        self._unsaved: LRUCache[tuple[str, int, str], str] = LRUCache(_UNSAVED_CHARS, len)

    def get(self, product_id: str) -> Kept | None:
        key = self._key()
        place = product_id, self._store.revision(product_id), key
        with self._lock:
            unsaved = self._unsaved.get(place)
        if found := (unsaved, True) if unsaved else self._store.highlights.get(product_id, key):
            return Kept(list(map(Highlight.from_dict, json.loads(found[0]))), found[1])
        return None

    def renew(self, product_id: str, must_save: bool = False) -> list[Highlight]:
        key, revision = self._key(), self._store.revision(product_id)
        highlights = self._compute(product_id, self._own_questions.of(product_id))
        written = json.dumps([highlight.to_dict() for highlight in highlights], separators=(",", ":"))
        try:
            self._store.highlights.put(product_id, revision, key, written)
        except MoEQAError as error:
            if must_save:
                raise
            with self._lock:
                if not self._unsaved:
                    _log.warning("highlights are not saved, so each process computes its own: %s", error)
                self._unsaved[product_id, revision, key] = written
        return highlights

    def stale(self) -> list[str]:
        return self._store.highlights.stale(self._key())

    def _key(self) -> str:
        return digest(repr((self._maker, self._own_questions.all())).encode())

    @cached_property
    def _maker(self) -> str:
        model = self._model
        networks = [network.fingerprint for network in (model.encoder, model.reader) if network]
        layout = [field.name for field in (*fields(Highlight), *fields(Evidence))]
        return digest(
            repr((moeqa.__version__, layout, MODEL_FOLDER.read(model.folder), networks, bank_text())).encode()
        )
