"""Sizes past which input is refused. docs/reliability.md lists them."""

from moeqa.errors import LimitError

QUESTION_CHARS = 5_000
REVIEW_CHARS = 100_000
CELL_CHARS = 4 * 2**20  # in any column of a CSV file
LINE_CHARS = 64 * 2**20
DOCUMENT_BYTES = 256 * 2**20  # JSON documents and workbooks, which cannot be streamed
XML_ELEMENTS, XML_DEPTH = 1_000_000, 100  # in one record
WORKBOOK_UNPACKED_BYTES = 2**30
# A gzip file may expand without end, but past this size not by more than this factor. Reviews expand about threefold.
GZIP_FREE_BYTES, GZIP_FACTOR = 64 * 2**20, 500
CONFIG_BYTES = 100_000
REQUEST_BYTES = 8 * 2**20
REQUEST_REVIEWS = 10_000
TOP_K = 100
PIN_CHARS = 5_000  # of the shop's own answer
# The question log keeps no more than this: the oldest entries go, and longer questions are cut.
LOG_DAYS, LOG_ENTRIES, LOG_QUESTION_CHARS = 90, 100_000, 500
# An import may remove this many reviews, or this share of the store, without --allow-removals.
FREE_REMOVALS, REMOVED_SHARE = 4, 0.1


def require_within(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise LimitError(f"{what} is past the limit of {limit:,}")
