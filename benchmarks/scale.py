"""Cost of each command on copies of the Amazon data: python -m benchmarks.scale --sets FOLDER"""

import argparse
import json
import os
import random
import shutil
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from benchmarks.processes import run_moeqa
from moeqa.disk import staged_file, write_whole
from moeqa.ingest.files import FileLoader

_SWAPPED_SHARE = 0.2
_PAPERS_REVIEWS = 11_000_000
_LABELS = {True: "yes/no", False: "open-ended", None: None}


def _varied(text: str, copy: int, rng: random.Random) -> str:
    """Swaps neighbouring words, so that no cache knows the text and its length stays the same."""
    words = text.split(" ")
    for at in range(1, len(words) - 1 if copy else 0):
        if words[at].isalpha() and words[at + 1].isalpha() and rng.random() < _SWAPPED_SHARE:
            words[at], words[at + 1] = words[at + 1], words[at]
    return " ".join(words)


def _questions(amazon: Path, copy: int, rng: random.Random) -> Iterator[dict[str, Any]]:
    for path in sorted(amazon.glob("[qQ][aA]_*")):
        for thread in FileLoader().threads(path):
            answers = [
                {"answer": _varied(r.text, copy, rng), "answerType": r.given_label, "answerer": r.answerer}
                for r in thread.replies
            ]
            question = {"question": _varied(thread.question, copy, rng), "questionType": _LABELS[thread.is_yes_no]}
            yield {"asin": f"{thread.product_id}-{copy}", **question, "answers": answers}


def _reviews(amazon: Path, copy: int, rng: random.Random) -> Iterator[dict[str, Any]]:
    for review in FileLoader().reviews(sorted(amazon.glob("reviews_*"))):
        text = _varied(review.text, copy, rng)
        yield {"asin": f"{review.product_id}-{copy}", "text": text, "rating": review.rating, "userID": review.reviewer}


def measure(amazon: Path, folder: Path, copies: int, names: list[str]) -> dict[str, dict[str, float]]:
    """Finished commands are not run again; an unfinished one starts afresh, so that its cost is whole."""
    folder.mkdir(parents=True, exist_ok=True)
    questions, reviews = folder / "questions.jsonl", folder / "reviews.jsonl"
    for path, rows in ((questions, _questions), (reviews, _reviews)):
        if not path.exists():
            with staged_file(path) as staging, staging.open("w") as file:
                for copy in range(copies):
                    file.writelines(json.dumps(row) + "\n" for row in rows(amazon, copy, random.Random(copy)))
    data, model, store = folder / "data", folder / "model", folder / "shop.db"
    commands: dict[str, list[object]] = {
        "prepare": ["--questions", questions, "--reviews", reviews, "--out", data, "--overwrite"],
        "train": ["--config=em_moe_s", "--max-epochs=3", "--data", data, "--out", model, "--overwrite"],
        "evaluate": ["--model", model, "--data", data, "--out", folder / "report"],
        "index": [reviews, "--store", store],
    }
    for name in (name for name in names if not (folder / f"{name}.json").exists()):
        if name == "index":
            store.unlink(missing_ok=True)
        if name == "train":
            shutil.rmtree(data / "cache", ignore_errors=True)
        write_whole(folder / f"{name}.json", json.dumps(asdict(run_moeqa(name, *commands[name]))))
    return {name: json.loads((folder / f"{name}.json").read_text()) for name in names}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=Path, required=True, help="the folder of public data sets")
    parser.add_argument("--runs", type=Path, default=Path("runs"))
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("commands", nargs="*", default=["prepare", "train", "evaluate", "index"])
    args = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"  # so that CPU time holds no waiting threads
    amazon, work = args.sets / "amazon", args.runs / "scale"
    small, large = (measure(amazon, work / f"{n}x", n, args.commands) for n in (1, args.copies))
    with (args.runs / "scale" / f"{args.copies}x" / "reviews.jsonl").open() as file:
        to_paper = _PAPERS_REVIEWS / sum(1 for _ in file)
    # Imported late, since a command's peak memory counts this process's.
    from moeqa.evaluate.tables import Table

    rows = []
    for name in small:
        few, many = small[name]["cpu_seconds"], large[name]["cpu_seconds"]
        peaks = (f"{costs[name]['peak_mb']:,.0f}" for costs in (small, large))
        rows.append([name, f"{few:,.0f}", f"{many:,.0f}", f"{many / few:.1f}", *peaks, f"{many * to_paper / 3600:.1f}"])
    sizes = "1x", f"{args.copies}x"
    header = ["", *(f"CPU s, {size}" for size in sizes), "Ratio", *(f"Peak MB, {size}" for size in sizes)]
    print(Table("Scale", [*header, "Core-hours at 11M reviews, projected"], rows).markdown())


if __name__ == "__main__":
    main()
