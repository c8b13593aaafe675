"""The rows of a file in any supported format, under our field names."""

import gzip
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from moeqa import limits
from moeqa.errors import InputError
from moeqa.ingest.binary_tables import parquet_records, workbook_records
from moeqa.ingest.columns import Columns
from moeqa.ingest.delimited import (
    HEADER_SEARCH_ROWS,
    NumberedRecord,
    delimited_records,
    no_header,
)
from moeqa.ingest.json_records import json_records
from moeqa.ingest.log import LoadLog
from moeqa.ingest.streams import open_bytes, opening_lines, read_lines


@dataclass(frozen=True)
class Row:
    place: str
    fields: dict[str, Any]
    layout: str = ""
    sheet: str = ""


def read_rows(path: Path, columns: Columns, log: LoadLog, bare_field: str = "text") -> Iterator[Row]:
    """Streams a file; its content decides the format. A bare string or line of text becomes `bare_field`."""
    usable, first, layout = False, None, ""
    try:
        for sheet, number, record in _records(path, columns, log):
            place = f"{path.name}:{number}"
            first = first or record
            if isinstance(record, str):
                usable = True
                yield Row(place, {bare_field: record})
            elif isinstance(record, dict):
                fields = columns.pick(record)
                if columns.has_content(fields):  # JSON may leave out the key of an erased text
                    usable, layout = True, columns.layout(record)
                yield Row(place, fields, layout, sheet)
            else:
                log.skip("not a record", place)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path} is cut short or damaged ({error}); fetch or export it again") from error
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from error
    if first and not usable:
        raise no_header(path, ", ".join(map(str, first)) if isinstance(first, dict) else first)


def _records(path: Path, columns: Columns, log: LoadLog) -> Iterator[tuple[str, int, Any]]:
    with open_bytes(path) as file:
        magic = file.read(4)
        # A file that expands too far is refused here, and not after millions of its lines.
        file.seek(limits.GZIP_FREE_BYTES)
        file.read(1)
    if magic in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        return workbook_records(path, columns, log)
    records = parquet_records(path, columns) if magic == b"PAR1" else _text_records(path, columns, log)
    return (("", number, record) for number, record in records)


def _text_records(path: Path, columns: Columns, log: LoadLog) -> Iterator[NumberedRecord]:
    lines = read_lines(path)
    head = opening_lines(lines, HEADER_SEARCH_ROWS)
    start = "".join(head).lstrip()
    if not start and len(head) < HEADER_SEARCH_ROWS:
        raise InputError(f"{path} is empty")
    suffixes = set(map(str.lower, path.suffixes))
    if start.startswith("<?xml") or (start.startswith("<") and ".txt" not in suffixes):
        from moeqa.ingest.xml_records import xml_records

        return xml_records(path, columns)
    named_json = {".json", ".jsonl", ".ndjson", ".jsonld"} & suffixes
    if named_json or start.startswith("{") or (start.startswith("[") and start[1:].lstrip()[:1] in '{"]'):
        return json_records(chain(head, lines), path, columns, log)
    return delimited_records(chain(head, lines), path, columns, log)
