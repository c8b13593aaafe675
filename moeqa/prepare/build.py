"""`moeqa prepare`: joins questions and reviews on the product, through a scratch database and not in memory."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from tqdm import tqdm

from moeqa.disk import staged_folder
from moeqa.errors import InputError
from moeqa.ingest.files import FileLoader
from moeqa.ingest.products import ID, Catalogue, Name
from moeqa.ingest.reviews import Review
from moeqa.label.autolabeler import Autolabeler
from moeqa.label.question_type import is_yes_no
from moeqa.label.wording import UNSURE
from moeqa.prepare.tables import PREPARED_DATA, SCHEMAS, QuestionRow, fold_of, labels_of, table_writer


def prepare(
    questions: Sequence[Path],
    reviews: Sequence[Path],
    out: Path,
    loader: FileLoader | None = None,
    keep: float = 0.5,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Returns the manifest. `keep` is the autolabeler's share, for answers that the files do not label."""
    loader = loader or FileLoader()
    with PREPARED_DATA.claimed(out, overwrite), staged_folder(out) as folder:
        with closing(sqlite3.connect(folder / "scratch.db")) as scratch:
            _stage(scratch, questions, reviews, loader)
            counts = _Joiner(scratch, Autolabeler.load(), keep).write(folder)
        (folder / "scratch.db").unlink()
        if not counts["questions"]:
            raise InputError("; ".join(["the files hold no usable questions", *loader.log.problem_lines()]))
        manifest = {"counts": dict(counts), **loader.log.to_dict()}
        PREPARED_DATA.write(folder, manifest)
    return manifest


def _category_of(path: Path) -> str:
    named = re.fullmatch(r"qa_(\w+)\.json(?:\.gz)?", path.name, re.I)
    return named[1].replace("_", " ") if named else "All"


def _stage(scratch: sqlite3.Connection, questions: Sequence[Path], reviews: Sequence[Path], loader: FileLoader) -> None:
    scratch.executescript(
        "PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF;"
        "CREATE TABLE threads (product TEXT, wording TEXT, body TEXT); CREATE TABLE reviews (product TEXT, body TEXT)"
    )

    def add_review(review: Review) -> None:
        body = {name: getattr(review, name) for name in SCHEMAS["reviews"].names if name != "sentences"}
        scratch.execute("INSERT INTO reviews VALUES (?, ?)", (review.product_id, json.dumps(body)))

    for path in questions:
        for thread in tqdm(loader.threads(path), path.name, unit=" questions", disable=None, leave=False):
            body = asdict(thread) | {"category": thread.category or _category_of(path), "snippets": None}
            wording = " ".join(re.findall(r"\w+", thread.question.lower()))
            scratch.execute("INSERT INTO threads VALUES (?, ?, ?)", (thread.product_id, wording, json.dumps(body)))
            for snippet in filter(None, thread.snippets):
                add_review(Review(snippet, product_id=thread.product_id))
    catalogue = Catalogue()
    for entry in tqdm(chain(*map(loader.entries, reviews)), "reviews", unit=" reviews", disable=None, leave=False):
        catalogue.link(entry.names)
        if not entry.withdrawn:
            add_review(entry.review)
    # A question may name its product by a handle or a variant, and the reviews by an id.
    scratch.create_function("main_id", 1, lambda name: catalogue.product_id([Name(ID, name)]))
    scratch.executescript(
        "UPDATE threads SET product = main_id(product) WHERE product != main_id(product);"
        "UPDATE reviews SET product = main_id(product), body = json_set(body, '$.product_id', main_id(product))"
        " WHERE product != main_id(product);"
        "CREATE INDEX threads_by_product ON threads (product, wording);"
        "CREATE INDEX reviews_by_product ON reviews (product)"
    )


@dataclass
class _Joiner:
    scratch: sqlite3.Connection
    autolabeler: Autolabeler
    keep: float
    counts: Counter[str] = field(default_factory=lambda: Counter(questions=0, reviews=0))

    def write(self, folder: Path) -> Counter[str]:
        counts = self.counts
        threads = self.scratch.execute("SELECT product, wording, body FROM threads ORDER BY product, wording, rowid")
        with (
            table_writer(folder / "questions.arrow", SCHEMAS["questions"]) as add_question,
            table_writer(folder / "reviews.arrow", SCHEMAS["reviews"]) as add_review,
        ):
            products = groupby(threads, lambda row: row[0])
            for product, rows in tqdm(products, "joining", unit=" products", disable=None, leave=False):
                first_review = counts["reviews"]
                for (body,) in self.scratch.execute("SELECT DISTINCT body FROM reviews WHERE product = ?", (product,)):
                    review = json.loads(body)
                    add_review(review | {"sentences": Review(**review).sentences()})
                    counts["reviews"] += 1
                joined = {"first_review": first_review, "review_count": counts["reviews"] - first_review}
                counts.update({"products": 1, "products with reviews": int(joined["review_count"] > 0)})
                for _, repeats in groupby(rows, lambda row: row[1]):
                    question = self._merge([json.loads(body) for _, _, body in repeats])
                    add_question({"product_id": product, "fold": fold_of(product), **question, **joined})
        staged = self.scratch.execute("SELECT COUNT(*) FROM reviews").fetchone()[0]
        if left_out := staged - counts["reviews"]:
            counts["reviews left out, as copies or of products without questions"] = left_out
        return counts

    def _merge(self, repeats: list[dict[str, Any]]) -> QuestionRow:
        text = repeats[0]["question"]
        given_types = [thread["is_yes_no"] for thread in repeats if thread["is_yes_no"] is not None]
        detected = is_yes_no(text)
        yes_no = any(given_types) if given_types else detected
        replies = {(r["text"], r["answerer"], r["time"]): r for thread in repeats for r in thread["replies"]}
        answers = []
        for reply in sorted(replies.values(), key=lambda reply: -reply["helpful_votes"]):
            label = auto_label = self.autolabeler.label(text, reply["text"], self.keep) if yes_no or detected else None
            if reply["given_label"] is not None:
                given = {"Y": True, "YES": True, "N": False, "NO": False}.get(reply["given_label"])
                label = None if UNSURE.search(reply["text"]) else given
            answers.append(reply | {"label": label if yes_no else None, "auto_label": auto_label})
        question = {"category": repeats[0]["category"], "question": text, "is_yes_no": yes_no, "answers": answers}
        self.counts.update({"questions": 1, "repeated questions merged": len(repeats) - 1})
        self.counts["labelled yes/no questions"] += bool(labels_of(question))
        return question
