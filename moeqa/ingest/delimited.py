"""Tables with a header: CSV, TSV and spreadsheet grids."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import util
from itertools import chain
from pathlib import Path
from typing import Any

from moeqa import limits
from moeqa.errors import InputError
from moeqa.ingest.columns import Columns, is_blank
from moeqa.ingest.log import LoadLog
from moeqa.ingest.streams import opening_lines

HEADER_SEARCH_ROWS = 30
_LINES_A_ROW = 50_000
_CHARS_READ_AGAIN_A_LINE = 10_000
NumberedRecord = tuple[int, Any]


@cache
def _csv() -> Any:
    """An instance of the csv parser that is ours alone, since its limit on a cell is shared by all who import it."""
    spec: Any = util.find_spec("_csv")
    parser = util.module_from_spec(spec)
    spec.loader.exec_module(parser)
    parser.field_size_limit(limits.CELL_CHARS)
    return parser


def best_header(rows: list[list[Any]], columns: Columns) -> tuple[int, int]:
    """The score and position of the row that names the most fields; titles and notes may stand above it."""
    scores = [columns.header_score(row) for row in rows] or [0]
    return max(scores), scores.index(max(scores))


def no_header(path: Path, first_row: object) -> InputError:
    return InputError(
        f"{path} has no column of reviews, descriptions or questions that moeqa knows (it begins "
        f"{str(first_row).strip()[:120]!r}); name one, as in --column text=COLUMN"
    )


def grid_records(
    header: list[Any], rows: Iterable[tuple[int, list[Any]]], path: Path, columns: Columns, log: LoadLog
) -> Iterator[NumberedRecord]:
    columns.check_header(header, path)
    for number, cells in rows:
        if all(map(is_blank, cells)) or cells == header:
            continue
        if not all(map(is_blank, cells[len(header) :])):
            log.skip("more cells than the header has (an unquoted separator?)", f"{path.name}:{number}")
            continue
        yield number, dict(zip(header, chain(cells, [None] * len(header)), strict=False))


def delimited_records(lines: Iterator[str], path: Path, columns: Columns, log: LoadLog) -> Iterator[NumberedRecord]:
    head = opening_lines(lines, HEADER_SEARCH_ROWS)
    grids = {mark: [_header_cells(line, mark) for line in head] for mark in ",\t;|"}
    separator = max(grids, key=lambda mark: best_header(grids[mark], columns)[0])
    score, position = best_header(grids[separator], columns)
    if not score:
        if ".txt" not in map(str.lower, path.suffixes) or any("\t" in line.strip() for line in head[:1]):
            raise no_header(path, head[0])
        yield from ((number, line) for number, line in enumerate(chain(head, lines), 1) if line.strip())
        return
    header = grids[separator][position]
    body = enumerate(chain(head[position + 1 :], lines), position + 2)
    yield from grid_records(header, _split_rows(body, separator, len(header), path, log), path, columns, log)


def _header_cells(line: str, separator: str) -> list[str]:
    return next(_csv().reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])


def _split_rows(
    lines: Iterator[tuple[int, str]], separator: str, width: int, path: Path, log: LoadLog
) -> Iterator[tuple[int, list[str]]]:
    """A stray quote costs one line at most: the lines that it would swallow are read again."""
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    chars_read_again = 0

    def feed() -> Iterator[str]:
        while len(taken) < _LINES_A_ROW and (line := again.popleft() if again else next(lines, None)):
            taken.append(line)
            yield line[1]

    while True:
        taken.clear()
        try:
            cells = next(_csv().reader(feed(), delimiter=separator, strict=True, skipinitialspace=True), None)
        except _csv().Error:
            cells = None
        if not taken:
            return
        number, first_line = taken[0]
        if cells is not None and not (separator == "\t" and _swallowed_tabs(cells, taken, width)):
            yield number, [first_line.strip()] if width == 1 and any(cells[1:]) else cells
            continue
        again.extendleft(reversed(taken[1:]))
        chars_read_again += sum(len(line) for _, line in taken[1:])
        if chars_read_again > _CHARS_READ_AGAIN_A_LINE * (number + 1000):
            raise InputError(f"the quotes in {path} do not balance, as on line {number}; export it again")
        cells = first_line.rstrip("\n").split(separator)
        if len(cells) == width:
            yield number, cells
        else:
            log.skip("a quote is not closed, or a cell is too long", f"{path.name}:{number}")


def _swallowed_tabs(cells: list[str], taken: list[tuple[int, str]], width: int) -> bool:
    """Amazon's TSV is unquoted, so a quotation mark that opens one cell may pair with one in a later cell or row."""
    first, *later = (line.count("\t") + 1 for _, line in taken)
    return first == width > 1 and (len(cells) != width or width in later)
