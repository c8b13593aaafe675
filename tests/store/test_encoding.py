from collections import Counter

from moeqa.retrieve.codes import codes_of
from moeqa.store.database import Store


def test_each_review_gets_its_own_vectors_once_whether_encoded_early_or_late(quick_encoder, index, store, monkeypatch):
    texts, seen, encode = [f"Review {number}" for number in range(950)], Counter(), type(quick_encoder).__call__
    monkeypatch.setattr(type(quick_encoder), "__call__", lambda self, own: seen.update(own) or encode(self, own))
    index("sku,text\n" + "".join(f"A,{text}\n" for text in texts))
    assert seen == Counter(texts)
    stored = [(own.review.text, own.codes.tolist()) for own in Store(store, None).reviews("A")]
    assert stored == [(text, codes_of(quick_encoder([text])).tolist()) for text in texts]
