"""The products that each part of a model was trained on, kept as hashes."""

from collections.abc import Iterable
from pathlib import Path

from moeqa.disk import write_whole
from moeqa.networks.runtime import digest


def product_mark(product_id: str) -> str:
    return digest(product_id.encode())[:10]


def write_product_marks(path: Path, product_ids: Iterable[str], earlier: Iterable[str] = ()) -> None:
    write_whole(path, "".join(f"{mark}\n" for mark in sorted({*map(product_mark, product_ids), *earlier})))


def read_product_marks(folder: Path, pattern: str = "*.products") -> frozenset[str]:
    return frozenset(mark for path in folder.glob(pattern) for mark in path.read_text("ascii").split())
