"""Bytes and lines of a file, plain or gzipped."""

import codecs
import gzip
import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, cast

from moeqa import limits
from moeqa.errors import InputError

_OPENING_CHARS = 2**20
# The codecs' error handler for bytes that are not UTF-8: Excel saves them, and so does a paste from Word.
_AS_WINDOWS = "moeqa.cp1252"


def _as_windows(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_AS_WINDOWS, _as_windows)


class _BoundedGzip(gzip.GzipFile):
    def read(self, size: int | None = -1) -> bytes:
        return self._checked(super().read(size))

    def read1(self, size: int = -1) -> bytes:
        return self._checked(super().read1(size))

    def _checked(self, content: bytes) -> bytes:
        if self.tell() > limits.GZIP_FREE_BYTES:
            factor = self.tell() // max(cast(BinaryIO, self.fileobj).tell(), 1)
            limits.require_within(factor, limits.GZIP_FACTOR, f"the factor by which {self.name} expands")
        return content


def require_file(path: Path) -> None:
    if path.is_file():
        return
    if path.is_dir():
        raise InputError(f"{path} is a folder; name the files in it, as in {path / '*.csv'}")
    if path.exists() or str(path) == "-":  # a file is read more than once
        what = "a pipe or a device" if path.exists() else "standard input"
        raise InputError(f"{path} is {what}, which moeqa does not read; save its content to a file")
    raise InputError(f"there is no file {path}")


def open_bytes(path: Path) -> BinaryIO:
    require_file(path)
    with path.open("rb") as file:
        gzipped = file.read(2) == b"\x1f\x8b"
    return cast(BinaryIO, _BoundedGzip(path) if gzipped else path.open("rb"))


def read_whole(path: Path) -> bytes:
    with open_bytes(path) as file:
        content = file.read(limits.DOCUMENT_BYTES + 1)
    limits.require_within(len(content), limits.DOCUMENT_BYTES, f"the size of {path} in bytes")
    return content


def read_lines(path: Path) -> Iterator[str]:
    """Lines with their line ends."""
    with open_bytes(path) as content:
        encoding = json.detect_encoding(content.read(4))  # UTF-8, -16 or -32, for any text that opens in ASCII
    on_bad_bytes = _AS_WINDOWS if encoding.startswith("utf-8") else "replace"
    with io.TextIOWrapper(open_bytes(path), encoding, on_bad_bytes) as file:
        while line := file.readline(limits.LINE_CHARS + 1):
            if len(line) > limits.LINE_CHARS:
                limits.require_within(len(line), limits.LINE_CHARS, f"the length of a line of {path}")
            yield line.removeprefix("\ufeff") or "\n"


def opening_lines(lines: Iterator[str], count: int) -> list[str]:
    """Fewer than `count` where they are very long."""
    head: list[str] = []
    while len(head) < count and sum(map(len, head)) < _OPENING_CHARS and (line := next(lines, None)):
        head.append(line)
    return head
