"""The names that exports give a product, and which of them mean the same one."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from moeqa.errors import InputError
from moeqa.ingest.columns import is_blank
from moeqa.ingest.dialects import PRODUCT_FIELDS
from moeqa.ingest.values import parse_id

# The kinds of name. A product goes by the first that it has.
PARENT, ID, HANDLE, SKU, OTHER = range(5)
_ONE_A_PRODUCT = {PARENT, ID, HANDLE}
_PLACEHOLDERS = {"0", "-", "n/a", "na", "none", "unknown", "default"}
_SHOPIFY_ID = re.compile(r"(?:gid://shopify/Product/|shopify-)(\d+)")  # as its GraphQL API and Okendo write it


class Name(NamedTuple):
    kind: int
    text: str


def has_product_column(fields: Mapping[str, Any]) -> bool:
    return not fields.keys().isdisjoint(PRODUCT_FIELDS)


def product_names(fields: Mapping[str, Any]) -> tuple[Name, ...]:
    """The row's own name for its product first: the most exact one. A title serves only where there is no other."""
    skus = [sku for cell in fields.get("sku", {}).values() for sku in (cell if isinstance(cell, list) else [cell])]
    for cell in fields.get("skus", {}).values():
        skus += cell if isinstance(cell, list) else str(cell).split(",")
    cells = [(ID, fields.get("product_id")), (PARENT, fields.get("parent_id")), *((SKU, sku) for sku in skus)]
    cells = [(kind, cell) for kind, cell in [*cells, (HANDLE, fields.get("handle"))] if not is_blank(cell)]
    real = [(kind, cell) for kind, cell in cells if kind == ID or str(cell).strip().lower() not in _PLACEHOLDERS]
    names: list[Name] = []
    for kind, cell in real or cells[:1] or [(OTHER, fields.get("product"))]:
        # A spare name that a spreadsheet has spoilt does not cost the row.
        with suppress(*([InputError] if names else [])):
            if text := parse_id(cell):
                names.append(Name(kind, text.removeprefix("id:") if kind == PARENT else text))  # WooCommerce's
                if wrapped := _SHOPIFY_ID.fullmatch(text):
                    names.append(Name(OTHER, wrapped[1]))
    return tuple(dict.fromkeys(names))


@dataclass(eq=False)
class _Product:
    main: Name
    names: set[Name]


class Catalogue:
    """Names that share a row are one product, unless that would join two ids, two handles or two parents.

    `stored` gives the products that already have some name: the id of each, and all its names.
    """

    def __init__(self, stored: Callable[[str], Mapping[str, set[Name]]] = lambda _: {}) -> None:
        self._stored = stored
        self._loaded: dict[str, _Product] = {}
        self._owners: dict[str, dict[int, _Product]] = {}

    def link(self, names: Sequence[Name]) -> None:
        if len(names) < 2:
            return
        for name in names:
            self._load(name.text, least_names=1)
        lead, *others = sorted(names, key=lambda name: name.kind)
        home = self._owner(lead) or _Product(lead, set())
        self._add(home, [lead])
        for name in others:
            other = self._owner(name, beside=names)
            is_variant = lead.kind == PARENT and name == others[0]
            if other is None or other is home:
                self._add(home, [name])
            elif name.text == other.main.text or not _are_distinct(home, other, is_variant):
                self._add(home, [name, *other.names])

    def product_id(self, names: Sequence[Name]) -> str:
        """Ask once every row is linked."""
        lead = min(names, key=lambda name: name.kind)
        self._load(lead.text, least_names=2)
        return (self._owner(lead) or _Product(lead, set())).main.text

    def names(self) -> Iterator[tuple[Name, str]]:
        """Each linked name, with its product's id."""
        for text, owners in self._owners.items():
            yield from ((Name(kind, text), product.main.text) for kind, product in owners.items())

    def renamed(self) -> Iterator[tuple[str, str]]:
        """The stored products that now go by another id: the old and the new."""
        for old, product in self._loaded.items():
            if (new := self._owners[product.main.text][product.main.kind].main.text) != old:
                yield old, new

    def _load(self, text: str, least_names: int) -> None:
        """A product with one name takes no memory, unless it is linked or has a namesake."""
        found = self._stored(text)
        if sum(map(len, found.values())) < least_names:
            return
        for product_id, names in found.items():
            if product_id not in self._loaded:
                main = min(name for name in names if name.text == product_id)
                self._loaded[product_id] = product = _Product(main, set())
                self._add(product, names)

    def _add(self, product: _Product, names: Iterable[Name]) -> None:
        for name in sorted(names):
            product.names.add(name)
            self._owners.setdefault(name.text, {})[name.kind] = product
            if name.kind < product.main.kind:
                product.main = name

    def _owner(self, name: Name, beside: Iterable[Name] = ()) -> _Product | None:
        owners = self._owners.get(name.text, {})
        if name.kind in owners:
            return owners[name.kind]
        for kind, product in sorted(owners.items()):
            # One product's SKU 1002 is not another's id 1002.
            may_be_chance = name.text.isdigit() and {kind, name.kind} == {ID, SKU}
            rivals = product.names if name.kind == ID else beside
            if not (may_be_chance and any(rival.kind == ID and rival.text != name.text for rival in rivals)):
                return product
        return None


def _are_distinct(one: _Product, other: _Product, is_variant: bool) -> bool:
    shared = {name.kind for name in one.names} & {name.kind for name in other.names}
    return PARENT in shared if is_variant else bool(shared & _ONE_A_PRODUCT) or one.main.kind == other.main.kind
