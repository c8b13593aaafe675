"""The records inside a JSON or XML document's wrappers, each with the product that its wrapper names."""

from collections.abc import Iterator
from typing import Any

from moeqa.ingest.columns import Columns, is_listing, normal
from moeqa.ingest.dialects import MODERATION_FIELDS, OWN_TEXT, PRODUCT_FIELDS

_REVIEW_KEYS = {"reviews", "review", "productreviews", "fullreview"}
_WRAPPER_KEYS = _REVIEW_KEYS | set(
    "data items item results records rows products product response payload edges node nodes graph mainentity "
    "itemlistelement hasvariant".split()
)
# A page's JSON-LD also describes the shop, the page and its videos.
_SCHEMA_TYPES = {"product", "productgroup", "productmodel", "individualproduct", "book", "review", "userreview"}
_DEEPEST = 10


def records_in(document: Any, columns: Columns, depth: int = 0) -> Iterator[Any]:
    if isinstance(document, list) and depth < _DEEPEST:
        for item in document:
            yield from records_in(item, columns, depth + 1)
    elif not isinstance(document, dict) or depth >= _DEEPEST:
        yield document
    elif wrappers := _wrappers(document, columns):
        yield from _unwrapped(document, wrappers, columns, depth)
    elif _is_about_a_product(document):
        yield from _for_each_product(document)


def _wrappers(document: dict[Any, Any], columns: Columns) -> list[Any]:
    keys = [key for key, inner in document.items() if isinstance(inner, list | dict) and normal(key) in _WRAPPER_KEYS]
    if not keys:
        return []
    own = columns.pick(document)
    if isinstance(own.get("text"), str) and not own.keys().isdisjoint(("rating", "id", "date")):
        return [key for key in keys if normal(key) == "reviews"]  # a review may have `data` or `products` of its own
    return [key for key in keys if not _is_own_text(key, document[key])]


def _is_own_text(key: Any, inner: Any) -> bool:
    is_text = OWN_TEXT in inner if isinstance(inner, dict) else inner and all(isinstance(p, str) for p in inner)
    return normal(key) == "review" and bool(is_text)


def _unwrapped(document: dict[Any, Any], wrappers: list[Any], columns: Columns, depth: int) -> Iterator[Any]:
    shell = {key: cell for key, cell in document.items() if key not in wrappers or normal(key) == "product"}
    product, listed = _product_of(shell, columns, depth), _listed_products(document)
    found = False
    for key in wrappers:
        # {"status": "spam", "review": {...}} speaks of that one review.
        about_it = _cells_of(shell, MODERATION_FIELDS[:4], columns) if _is_one_review(key, document[key]) else {}
        for record in records_in(document[key], columns, depth + 1):
            record = {"text": record} if isinstance(record, str) else record
            if not isinstance(record, dict):
                yield record
            elif normal(key) in _REVIEW_KEYS or columns.has_content(columns.pick(record)):
                found = True
                record = _as_review(record, columns) if normal(key) in _REVIEW_KEYS else record
                yield _beneath(record | listed.get(str(record.get("product_id")), {}), product | about_it)
    if columns.pick(shell).get("description") and product and _is_about_a_product(shell):
        yield _beneath(shell, product)
    elif not found and any(document[key] for key in wrappers) and _is_about_a_product(document):
        yield from _for_each_product(document)


def _as_review(record: dict[Any, Any], columns: Columns) -> dict[Any, Any]:
    """A review's `description` is the customer's text, and not the shop's."""
    fields = columns.pick(record)
    return record | {"text": fields.get("description")} if is_listing(fields) else record


def _is_one_review(key: Any, inner: Any) -> bool:
    return normal(key) == "review" and isinstance(inner, dict) and "@type" not in inner


def _beneath(record: dict[Any, Any], inherited: dict[Any, Any]) -> dict[Any, Any]:
    return record | {key: cell for key, cell in inherited.items() if record.get(key) is None}


def _cells_of(record: dict[Any, Any], fields: tuple[str, ...], columns: Columns) -> dict[Any, Any]:
    places = columns.match(tuple(record)).places
    return {column: record[column] for field in fields for column, _ in places.get(field, ())}


def _product_of(shell: dict[Any, Any], columns: Columns, depth: int) -> dict[Any, Any]:
    product, plain = _cells_of(shell, PRODUCT_FIELDS, columns), {normal(key): key for key in shell if key != "@id"}
    # An outermost `id` or `name` may be that of the export or the shop.
    if depth or product or shell.get("@type"):
        if not product and (key := plain.get("externalid") or plain.get("id")):
            product["product_id"] = shell[key]
        if "name" in plain and _is_about_a_product(shell):
            product["product_name"] = shell[plain["name"]]
    return product


def _listed_products(document: dict[Any, Any]) -> dict[str, dict[str, Any]]:
    """Yotpo lists the products beside the reviews, which name them by Yotpo's own number or not at all."""
    products = document.get("products")
    listed = {
        str(product.get("id")): {"product_id": product["domain_key"], "product_name": product.get("name")}
        for product in (products if isinstance(products, list) else ())
        if isinstance(product, dict) and "domain_key" in product
    }
    return listed | {str(None): next(iter(listed.values()))} if len(listed) == 1 else listed


def _is_about_a_product(record: dict[Any, Any]) -> bool:
    types = record.get("@type", "Product")
    return any(
        normal(str(name).rpartition("/")[2]) in _SCHEMA_TYPES
        for name in (types if isinstance(types, list) else [types])
    )


def _for_each_product(record: dict[Any, Any]) -> Iterator[dict[Any, Any]]:
    """Google's feed lists the products inside the review."""
    inner = record.get("products")
    products = inner.get("product") if isinstance(inner, dict) else inner
    products = [product for product in (products if isinstance(products, list) else [products]) if product]
    for product in products or [{}]:
        yield _beneath(record, product) if isinstance(product, dict) else record
