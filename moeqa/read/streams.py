"""Bytes and lines of a file, plain or gzipped."""

import gzip
import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, cast

import charset_normalizer

from moeqa import limits
from moeqa.errors import InputError

_SAMPLE_BYTES = 2**20
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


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


def open_bytes(path: Path) -> BinaryIO:
    if path.is_fifo() or path.is_char_device():  # its opening is read several times
        raise InputError(f"{path} is a pipe or a device; save its content to a file")
    with path.open("rb") as file:
        gzipped = file.read(2) == b"\x1f\x8b"
    return cast(BinaryIO, _BoundedGzip(path) if gzipped else path.open("rb"))


def read_whole(path: Path) -> bytes:
    with open_bytes(path) as file:
        content = file.read(limits.DOCUMENT_BYTES + 1)
    limits.require_within(len(content), limits.DOCUMENT_BYTES, f"the size of {path} in bytes")
    return content


def read_lines(path: Path) -> Iterator[str]:
    """Lines with their line ends. Undecodable bytes become U+FFFD."""
    match = charset_normalizer.from_bytes(
        _telling_sample(path), cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False
    ).best()
    if match is None:
        raise InputError(f"{path} is not text in a known encoding; save it as UTF-8")
    with io.TextIOWrapper(open_bytes(path), match.encoding, errors="replace") as file:
        while line := file.readline(limits.LINE_CHARS + 1):
            if len(line) > limits.LINE_CHARS:
                limits.require_within(len(line), limits.LINE_CHARS, f"the length of a line of {path}")
            yield line.removeprefix("\ufeff") or "\n"


def opening_lines(lines: Iterator[str], count: int) -> list[str]:
    """Fewer than `count` where they are very long."""
    head: list[str] = []
    while len(head) < count and sum(map(len, head)) < _SAMPLE_BYTES and (line := next(lines, None)):
        head.append(line)
    return head


def _telling_sample(path: Path) -> bytes:
    """The first stretch that is not ASCII, ending on a whole character."""
    with open_bytes(path) as file:
        while (sample := file.read(_SAMPLE_BYTES)) and sample.isascii():
            if b"\n" not in sample:
                break
        while not sample[-2:].isascii() and len(sample) < 2 * _SAMPLE_BYTES and (more := file.read(64)):
            sample += more
    return b"" if sample.isascii() else sample
