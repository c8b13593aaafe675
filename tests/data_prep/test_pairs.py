import gzip
import random

from data_prep import own_labels, readings
from data_prep.corpus import Corpus

GROUP = {
    "product_id": "P",
    "question": "Is it loud?",
    "sentences": ["It roars.", "Nice red.", "It came early.", "A fair price.", "I use it daily."],
    "labels": "Y----",
    "opposite": "Is it quiet?",
    "near_miss": "Is it fast?",
}


def test_a_group_teaches_its_opposite_and_its_near_miss():
    own, opposite, near_miss = readings.training_pairs(GROUP, random.Random(0))
    assert [candidate.relevance for candidate in own.candidates] == [1, 0, 0, 0]
    said = [(q.question, c.text, c.relevance, c.vote) for q in (opposite, near_miss) for c in q.candidates]
    assert said == [("Is it quiet?", "It roars.", 1, 0), ("Is it fast?", "It roars.", 0, None)]


def test_labels_find_their_text_by_reference(tmp_path):
    sentence, question = map(own_labels.reference, ("It roars.", "is it loud"))
    lines = [f"P\t{sentence}\tY\t#{question}", f"P\t{sentence}\tN\tIs it quiet?", "P\t0000000000\tY\tIs it lost?"]
    (tmp_path / "some.tsv.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    found = own_labels.resolve(["It roars.", "is it loud"], tmp_path)
    said = [(q.question, c.text, c.vote) for q in found for c in q.candidates]
    assert said == [("is it loud", "It roars.", 1), ("Is it quiet?", "It roars.", 0)]


def test_pretraining_sees_no_evaluation_product_and_finds_the_labels(public_sets):
    corpus = Corpus(public_sets)
    labels = [
        line for path in own_labels.LABELS.glob("*.gz") for line in gzip.decompress(path.read_bytes()).splitlines()
    ]
    used = {item.product_id for item in (*corpus.exchanges, *corpus.judged)}
    used |= {group["product_id"] for group in public_sets.readings} | {line.split()[0].decode() for line in labels}
    assert len(used) > 5000
    assert {question.product_id for question in public_sets.epqa()} <= public_sets.evaluation_products
    assert not used & public_sets.evaluation_products
    # A change to cleaning or splitting changes the hashes.
    assert sum(len(question.candidates) for question in own_labels.resolve(corpus.texts())) > 0.98 * len(labels)
