"""The reviews of some files as a store would hold them, without making one."""

import os
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from moeqa.ingest.files import FileLoader
from moeqa.ingest.products import OTHER, Name
from moeqa.ingest.reviews import Review
from moeqa.store.connection import StoreFile
from moeqa.store.planning import Plan
from moeqa.store.serving import review_in, with_distinct_ids


def reviews_by_product(
    paths: Sequence[Path], loader: FileLoader, wanted: Collection[str | None]
) -> dict[str | None, list[Review]]:
    """Every product is listed, but only the wanted ones have their reviews, under the names that they are wanted by.

    None wants the first product, and is the key of reviews that name none.
    """
    with StoreFile(os.devnull, may_create=True).connection(blank=True) as database:
        plan = Plan(database, salt=None)
        plan.read(paths, loader)
        plan.match()
        ids = {name: plan.catalogue.product_id([Name(OTHER, name)]) for name in wanted if name is not None}
        kept = {None, *ids, *ids.values()}
        by_product: dict[str | None, list[Review]] = defaultdict(list)
        for row in plan.writes():
            own = by_product[row["product_id"]]
            if row["product_id"] in kept or (None in wanted and len(by_product) <= 2):
                own.append(review_in(row))
    labelled = {product: with_distinct_ids(own, range(len(own))) for product, own in by_product.items()}
    return {name: labelled[product] for name, product in ids.items() if product in labelled} | labelled
