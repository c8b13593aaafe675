"""Parquet files and workbooks."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from moeqa import limits
from moeqa.errors import InputError, LimitError
from moeqa.ingest.columns import Columns
from moeqa.ingest.delimited import HEADER_SEARCH_ROWS, NumberedRecord, best_header, grid_records, no_header
from moeqa.ingest.log import LoadLog
from moeqa.ingest.streams import open_bytes, read_whole


def parquet_records(path: Path, columns: Columns) -> Iterator[NumberedRecord]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with open_bytes(path) as file:
            metadata = pq.read_metadata(file)
            for group in map(metadata.row_group, range(metadata.num_row_groups)):
                row_size = group.total_byte_size // max(group.num_rows, 1)
                limits.require_within(row_size, limits.LINE_CHARS, f"the unpacked size of a row of {path} in bytes")
            table = pq.ParquetFile(file, metadata=metadata, buffer_size=2**20, pre_buffer=False)
            columns.check_header(table.schema_arrow.names, path)
            # Few rows at a time, since a long text that repeats is stored once but unpacked for each row.
            rows = chain.from_iterable(batch.to_pylist() for batch in table.iter_batches(32))
            yield from enumerate(map(_with_text, rows), 1)
    except (pa.ArrowException, UnicodeError, OverflowError) as error:
        raise InputError(f"{path} is not a readable Parquet file: {error}") from error


def _with_text(row: dict[str, Any]) -> dict[str, Any]:
    """Hive and Impala write text as unmarked bytes."""
    return {name: cell.decode(errors="replace") if isinstance(cell, bytes) else cell for name, cell in row.items()}


def workbook_records(path: Path, columns: Columns, log: LoadLog) -> Iterator[tuple[str, int, Any]]:
    """Each record with its sheet and number."""
    found, first_row = False, None
    for name, rows in _visible_sheets(path, log):
        head = list(islice(rows, HEADER_SEARCH_ROWS))
        first_row = first_row or next(iter(head), None)
        score, position = best_header(head, columns)
        if score:
            found = True
            body = enumerate(chain(head[position + 1 :], rows), position + 2)
            yield from ((name, *record) for record in grid_records(head[position], body, path, columns, log))
        elif head:
            log.skip("a sheet without known columns", f"{path.name}:{name}")
    if not found:
        raise no_header(path, first_row or "")


def _visible_sheets(path: Path, log: LoadLog) -> Iterator[tuple[str, Iterator[list[Any]]]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    content = io.BytesIO(read_whole(path))
    try:
        if zipfile.is_zipfile(content):
            unpacked = sum(member.file_size for member in zipfile.ZipFile(content).infolist())
            limits.require_within(unpacked, limits.WORKBOOK_UNPACKED_BYTES, f"the unpacked size of {path} in bytes")
        content.seek(0)
        workbook = CalamineWorkbook.from_filelike(content)
        for name, visibility in ((sheet.name, sheet.visible) for sheet in workbook.sheets_metadata):
            if visibility != SheetVisibleEnum.Visible:
                log.skip("a hidden sheet", f"{path.name}:{name}")
                continue
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            yield name, sheet.iter_rows() if sheet.height else iter(())
    except (CalamineError, zipfile.BadZipFile, zlib.error, NotImplementedError, UnicodeError) as error:
        if "Cell limit" in str(error):
            raise LimitError(f"{path}: {error}; delete stray cells far from the table, or save it as CSV") from error
        raise InputError(f"{path} is not a readable workbook ({error}); if it is an archive, unpack it") from error
