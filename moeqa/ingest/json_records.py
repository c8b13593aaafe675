"""JSON, JSON Lines, and the Python literals of McAuley's files."""

import ast
import json
import sys
import warnings
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from moeqa import limits
from moeqa.errors import InputError, LimitError
from moeqa.ingest.columns import Columns
from moeqa.ingest.delimited import NumberedRecord
from moeqa.ingest.log import LoadLog
from moeqa.ingest.nested import records_in
from moeqa.ingest.streams import opening_lines

_LITERAL_CHARS = 4 * 2**20  # Python's parser takes about 100 bytes a character


def parse_object(line: str) -> dict[str, Any] | None:
    """The object on this line, or None if it is broken. Literals are parsed, never evaluated."""
    try:
        try:
            value = json.loads(line, strict=False)
        except ValueError:
            with warnings.catch_warnings(action="ignore"):
                value = ast.literal_eval(line.strip()) if len(line) <= _LITERAL_CHARS else None
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None
    return value if isinstance(value, dict) else None


def json_records(lines: Iterator[str], path: Path, columns: Columns, log: LoadLog) -> Iterator[NumberedRecord]:
    head = opening_lines(lines, 20)
    is_array = "".join(head).lstrip().startswith("[")
    if is_array or not any(line.strip(" ").startswith("{") and parse_object(line) for line in _outermost(head)):
        yield from enumerate(records_in(_parse_document(chain(head, lines), path), columns), 1)
        return
    for number, line in enumerate(chain(head, lines), 1):
        if not line.strip():
            continue
        if (record := parse_object(line)) is None:
            log.skip("broken line", f"{path.name}:{number}")
        else:
            yield from ((number, inner) for inner in records_in(record, columns))


def _outermost(head: list[str]) -> list[str]:
    """The lines that could be whole records: none, if a document opens a list above them."""
    opens_list = any(line.rstrip().endswith((": [", ":[")) for line in head)
    return [] if opens_list else head


def _parse_document(lines: Iterator[str], path: Path) -> Any:
    kept, size = [], 0
    for line in lines:
        kept.append(line)
        size += len(line)
        limits.require_within(size, limits.DOCUMENT_BYTES, "the size of a JSON document (JSON Lines has no limit)")
    try:
        return json.loads("".join(kept), strict=False)
    except RecursionError as error:
        raise LimitError(f"the nesting of {path} is past the limit of {sys.getrecursionlimit():,} levels") from error
    except ValueError as error:
        raise InputError(f"{path} is not valid JSON: {error}") from error
