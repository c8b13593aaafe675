"""Examples on disk: Arrow shards, each written whole and read through a memory map."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
from safetensors import numpy as safetensors

from moeqa.disk import staged_file
from moeqa.predict.features import Features
from moeqa.prepare.tables import fold_of, table_writer

_SCHEMA = pa.schema({"product_id": pa.string(), "fold": pa.int8(), "about": pa.string(), "features": pa.large_binary()})


@dataclass(frozen=True)
class Example:
    product_id: str
    category: str
    question: str
    sentences: list[str]
    answers: Sequence[str]
    features: Features


@dataclass(frozen=True)
class Examples(Sequence[Example]):
    table: pa.Table
    rows: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, position: int) -> Example:  # type: ignore[override]
        row = int(self.rows[position])
        features = safetensors.load(self.table["features"][row].as_py())
        return Example(**json.loads(self.table["about"][row].as_py()), features=features)

    def where(self, keep: Callable[[str, int], bool]) -> "Examples":
        """`keep` takes a product's id and fold."""
        products, folds = (self.table[name].to_pylist() for name in ("product_id", "fold"))
        return replace(self, rows=np.array([row for row in self.rows if keep(products[row], folds[row])], int))


def write_shard(path: Path, examples: Iterable[Example]) -> None:
    with staged_file(path) as staging, table_writer(staging, _SCHEMA, rows_a_batch=512) as add:
        for example in examples:
            about = {name: value for name, value in vars(example).items() if name != "features"}
            arrays = safetensors.save({name: np.array(a, order="C") for name, a in example.features.items()})
            values = example.product_id, fold_of(example.product_id), json.dumps(about), arrays
            add(dict(zip(_SCHEMA.names, values, strict=True)))


def read_shards(paths: Iterable[Path]) -> Examples:
    tables = [_SCHEMA.empty_table()]
    for path in paths:
        with pa.memory_map(str(path)) as file:
            tables.append(pa.ipc.open_stream(file).read_all())
    table = pa.concat_tables(tables)
    return Examples(table, np.arange(len(table)))
