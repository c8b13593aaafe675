"""The rows of a file in any supported format, under our field names."""

import gzip
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from moeqa.errors import InputError
from moeqa.read.binary_tables import parquet_records, workbook_records
from moeqa.read.columns import Columns
from moeqa.read.delimited import (
    HEADER_SEARCH_ROWS,
    NumberedRecord,
    delimited_records,
    no_header,
)
from moeqa.read.json_records import json_records
from moeqa.read.streams import open_bytes, opening_lines, read_lines
from moeqa.read.tally import Tally


@dataclass(frozen=True)
class Row:
    place: str
    fields: dict[str, Any]


def read_rows(path: Path, columns: Columns, tally: Tally, bare_field: str = "text") -> Iterator[Row]:
    """Streams a file; its content decides the format. A bare string or line of text becomes `bare_field`."""
    usable, first = False, None
    try:
        for number, record in _records(path, columns, tally):
            place = f"{path.name}:{number}"
            first = first or record
            if isinstance(record, str):
                usable = True
                yield Row(place, {bare_field: record})
            elif isinstance(record, dict):
                usable = usable or columns.header_score(record) > 0
                yield Row(place, columns.pick(record))
            else:
                tally.skip("not a record", place)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path} is cut short or damaged ({error}); fetch or export it again") from error
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from error
    if first and not usable:
        raise no_header(path, ", ".join(map(str, first)) if isinstance(first, dict) else first)


def _records(path: Path, columns: Columns, tally: Tally) -> Iterator[NumberedRecord]:
    with open_bytes(path) as file:
        magic = file.read(4)
    if magic == b"PAR1":
        return parquet_records(path, columns)
    if magic in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        return workbook_records(path, columns, tally)
    lines = read_lines(path)
    head = opening_lines(lines, HEADER_SEARCH_ROWS)
    start = "".join(head).lstrip()
    if not start and len(head) < HEADER_SEARCH_ROWS:
        raise InputError(f"{path} is empty")
    named_json = {".json", ".jsonl", ".ndjson"} & set(map(str.lower, path.suffixes))
    if named_json or start.startswith("{") or (start.startswith("[") and start[1:].lstrip()[:1] in '{"]'):
        return json_records(chain(head, lines), path, tally)
    return delimited_records(chain(head, lines), path, columns, tally)
