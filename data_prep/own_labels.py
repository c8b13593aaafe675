"""The project's model-labelled pairs. They name outside text by a hash, and `resolve` finds it in the public sets.

A line of labels/*.tsv.gz: the sentence's product, its hash, its letter, and the question or "#" and its hash.
"""

import csv
import gzip
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from data_prep.readings import candidate
from moeqa.ingest.judged import Candidate, JudgedQuestion

LABELS = Path(__file__).with_name("labels")


def reference(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def resolve(texts: Iterable[str], folder: Path = LABELS) -> Iterator[JudgedQuestion]:
    """A pair whose text is not among `texts` is left out."""
    known = {reference(text): text for text in texts}
    for path in sorted(folder.glob("*.tsv.gz")):
        groups: dict[str, list[tuple[str, Candidate]]] = defaultdict(list)
        with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
            for product_id, sentence, letter, asked in csv.reader(file, delimiter="\t"):
                question = known.get(asked[1:]) if asked.startswith("#") else asked
                if question and sentence in known:
                    groups[question].append((product_id, candidate(known[sentence], letter)))
        for question, rows in groups.items():
            # A question that many sentences share would otherwise fill whole training steps.
            for start in range(0, len(rows), 8):
                products, candidates = zip(*rows[start : start + 8], strict=True)
                yield JudgedQuestion(products[0], question, list(candidates), path.name.split(".")[0])


def made_up_question_types() -> list[tuple[str, bool]]:
    """Model-written questions of a few words, which the readings lack, and whether yes or no answers each."""
    rows = (line.split("\t") for line in (LABELS / "short_questions.tsv").read_text("utf-8").splitlines())
    return [(question, kind == "yes_no") for kind, question in rows]


def rewordings() -> dict[str, list[str]]:
    """Model-written rewordings of the readings' questions, by the question's hash."""
    rows = (line.split("\t") for line in (LABELS / "rewordings.tsv").read_text("utf-8").splitlines())
    return {question: reworded for question, *reworded in rows}
