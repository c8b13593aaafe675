"""Errors whose message is meant for the user: one line with the cause and the remedy."""

import difflib
from collections.abc import Iterable


class MoEQAError(Exception):
    pass


class InputError(MoEQAError, ValueError):
    pass


class LimitError(InputError):
    pass


class StatusError(InputError):
    """A row whose status could mean published or not. It stops the file, where other bad rows are skipped."""


class UnknownProductError(MoEQAError, LookupError):
    pass


def unknown_product(product_id: str, known: Iterable[str]) -> UnknownProductError:
    def simplified(name: str) -> str:
        return name.casefold().lstrip("0")[:100]

    by_simplified = {simplified(name): name for name in known}
    near = [by_simplified[name] for name in difflib.get_close_matches(simplified(product_id), by_simplified)]
    hint = f"; did you mean {' or '.join(map(repr, near))}?" if near else ""
    return UnknownProductError(f"there are no reviews of product {product_id[:100]!r}{hint}")


def several_products(some: list[str]) -> InputError:
    examples = ", ".join(map(repr, some[:3]))
    return InputError(
        f"the reviews are of several products, such as {examples}; choose one with --product (product_id)"
    )


def missing_extra(extra: str, package: str) -> MoEQAError:
    remedy = f"pip install -c constraints.txt '.[{extra}]'"
    return MoEQAError(f"this needs the `{extra}` extra ({package} is missing); in moeqa's folder, run: {remedy}")
