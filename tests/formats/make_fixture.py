"""Run once for each released format: python tests/formats/make_fixture.py tests/formats/format-N

The archive holds a store, prepared data and a model folder of the made-up shops, and what that release made of them.
"""

import csv
import json
import os
import runpy
import shutil
import sys
import tempfile
from pathlib import Path

import torch
from tokenizers.implementations import BertWordPieceTokenizer
from transformers import BertConfig, BertForSequenceClassification, PreTrainedTokenizerFast

from moeqa import MoEQA
from moeqa.cli.main import main
from moeqa.ingest.judged import Candidate, JudgedQuestion, write_judged
from moeqa.prepare.tables import Prepared

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def write_tiny_base(facts):
    """Networks of 32 dimensions keep the model folder small."""
    tokenizer = BertWordPieceTokenizer()
    tokenizer.train(["shop/reviews.csv", "shop/questions.csv"], vocab_size=400, show_progress=False)
    tokenizer = BertWordPieceTokenizer(tokenizer.get_vocab())
    PreTrainedTokenizerFast(tokenizer_object=tokenizer._tokenizer, pad_token="[PAD]").save_pretrained("base")
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = BertConfig(**sizes, vocab_size=400, num_labels=1, initializer_range=0.2)
    BertForSequenceClassification(config).save_pretrained("base")
    pairs = [
        JudgedQuestion("", question, [Candidate(yes, 1, 1), Candidate(no, 1, 0), Candidate("Good value", 0)])
        for question, (yes, no) in facts.items()
    ]
    for role in ("encoder", "reader"):
        write_judged(Path(f"base/{role}.jsonl"), pairs)


def run(command):
    assert main(command.split()) == 0


def write_fixture():
    shop = runpy.run_path(str(EXAMPLES / "make_training_shop.py"))
    shop["write_shop"](Path("shop"), products=20)
    write_tiny_base(shop["FACTS"])
    shutil.copy(EXAMPLES / "reviews.csv", ".")
    run("index reviews.csv --store out/shop.db")
    run("prepare --questions shop/questions.csv --reviews shop/reviews.csv --out out/data")
    run(
        "train --data out/data --out out/model --subjective "
        "--pretrain base --reader-base base --encoder-teacher base --pretrain-batch 4 --pretrain-passes 60 "
        "--reader-learning-rate 5e-3"
    )
    shutil.rmtree("out/data/cache")
    reviews = [f"{sides[number % 2]}." for number, sides in enumerate(shop["FACTS"].values())]
    qa, data = MoEQA.load("out/model"), Prepared("out/data")
    with Path("reviews.csv").open() as file:
        published = [row for row in csv.DictReader(file) if row["curated"] == "ok"]
    expected = {
        "store": sorted([row["product_id"], float(row["rating"]), row["body"]] for row in published),
        "data": {p.id: [[q["question"] for q in p.questions], data.reviews_of(p)[1]] for p in data.products()},
        "reviews": reviews,
        "p_yes": {question: qa.ask(question, reviews).p_yes for question in shop["FACTS"]},
    }
    Path("out/expected.json").write_text(json.dumps(expected))


if __name__ == "__main__":
    archive = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as work:
        os.chdir(work)
        os.environ["MOEQA_CACHE"] = work
        write_fixture()
        shutil.make_archive(str(archive), "gztar", "out")
