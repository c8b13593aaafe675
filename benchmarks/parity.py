"""The shipped int8 reader against the fp32 network that it was exported from."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from data_prep.pairs import FITTING_FOLDS
from data_prep.public_sets import PublicSets
from moeqa.evaluate.statistics import Bootstrap, auc, difference
from moeqa.evaluate.tables import Table, estimate_row
from moeqa.networks.runtime import READER
from moeqa.predict.folder import Model
from moeqa.predict.hearing import RELEVANCE, VOTE
from moeqa.prepare.tables import fold_of
from moeqa.train.networks.in_torch import TorchNetwork
from moeqa.train.networks.pretrain import trained_network, work_folder

_ONE_QUESTION_IN = 6


def compare(sets: PublicSets, runs: Path) -> Table | None:
    """None without the checkpoint that `make reproduce` leaves."""
    model = Model()
    config = replace(model.config, pretrain=str(runs / "pairs"))
    if not (runs / "pairs" / "reader.jsonl").exists() or not work_folder(READER, config).exists():
        return None
    assert model.reader
    exact = TorchNetwork(trained_network(READER, config).tower, model.reader, "cpu")
    groups = [group for group in sets.verdicts if group["yes_no"] and fold_of(group["product_id"]) not in FITTING_FOLDS]
    rows = [
        (g, text, letter)
        for g in groups[::_ONE_QUESTION_IN]
        for text, letter in zip(g["sentences"], g["labels"].lower(), strict=True)
    ]
    outputs = [reader([(group["question"], text) for group, text, _ in rows]) for reader in (model.reader, exact)]
    products, letters = np.array([(group["product_id"], letter) for group, _, letter in rows]).T
    takes_a_side = np.isin(letters, ("y", "n"))

    def row(name: str, head: int, labels: np.ndarray, kept: np.ndarray) -> list[str]:
        fast, slow = (auc(own[kept, head], labels[kept]) for own in outputs)
        return estimate_row(name, *map(Bootstrap(products[kept].tolist()), (fast, slow, difference(fast, slow))))

    figures = [
        row("relevance", RELEVANCE, takes_a_side, letters != "r"),
        row("vote", VOTE, letters == "y", takes_a_side),
    ]
    return Table("AUC of the reader in int8 and in fp32", ["", "int8", "fp32", "Difference", "n"], figures)
