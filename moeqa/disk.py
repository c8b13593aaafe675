"""Files and versioned folders that appear whole or not at all."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from moeqa.errors import InputError, MoEQAError

_PACKAGE = Path(__file__).parent
_SWAP_SECONDS = 3


def bundled(name: str) -> Path:
    """`configs` or `checkpoints`: inside the package in a wheel, beside it in a checkout."""
    inside = _PACKAGE / name
    return inside if inside.is_dir() else _PACKAGE.parent / name


def cache_folder() -> Path:
    return Path(os.environ.get("MOEQA_CACHE") or Path.home() / ".cache" / "moeqa")


def require_supported(found: object, supported: int, what: object) -> None:
    if found not in range(1, supported + 1):
        raise MoEQAError(f"{what} has format {found}, and this release reads formats up to {supported}; upgrade moeqa")


def _sibling(target: Path, role: str) -> Path:
    return target.parent / f".{target.name}.{role}"


@contextmanager
def staged_file(target: Path) -> Iterator[Path]:
    """Yields a path whose file takes the place of `target` when the block succeeds."""
    target = target.resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"{target} is not an ordinary file; choose another --out")
    target.parent.mkdir(parents=True, exist_ok=True)
    staging = _sibling(target, f"{os.getpid()}.new")
    try:
        yield staging
        staging.replace(target)
    finally:
        staging.unlink(missing_ok=True)


def write_whole(target: Path, content: str | bytes) -> None:
    with staged_file(target) as staging:
        staging.write_bytes(content.encode() if isinstance(content, str) else content)


@contextmanager
def writer_lock(target: Path, seconds: float = -1) -> Iterator[None]:
    """Keeps other writers away from `target`. It waits for one that is there, by default without end."""
    from filelock import FileLock, Timeout

    lock = FileLock(_sibling(target.resolve(), "lock"))
    try:
        lock.acquire(seconds)
    except Timeout:
        raise InputError(f"another command is writing {target}; wait for it to finish") from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows keeps an open file
            Path(lock.lock_file).unlink()
        lock.release()


def _is_mid_swap(target: Path) -> bool:
    """Between the two renames of `staged_folder`, the folder is under its other name."""
    return not target.exists() and _sibling(target.resolve(), "old").is_dir()


def _undo_interrupted_swap(target: Path) -> None:
    """Only under the writer's lock: without it, a swap that was killed looks the same as one in progress."""
    if _is_mid_swap(target):
        _sibling(target.resolve(), "old").rename(target.resolve())


@contextmanager
def staged_folder(target: Path) -> Iterator[Path]:
    """Yields an empty folder that takes the place of `target` when the block succeeds."""
    target = target.resolve()
    staging, previous = _sibling(target, "new"), _sibling(target, "old")
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    try:
        yield staging
        if target.exists():
            shutil.rmtree(previous, ignore_errors=True)
            target.rename(previous)
        staging.rename(target)
        if previous.exists():
            previous.rename(staging)  # so that a half-deleted folder is never taken for an interrupted swap
    finally:
        shutil.rmtree(staging, ignore_errors=True)


@dataclass(frozen=True)
class FolderFormat:
    """A kind of folder, known by a JSON manifest that carries the format version."""

    noun: str
    manifest: str
    version: int
    made_by: str

    def read(self, folder: Path) -> dict[str, Any]:
        if _is_mid_swap(folder):
            with writer_lock(folder, _SWAP_SECONDS):
                _undo_interrupted_swap(folder)
        path = folder / self.manifest
        if not path.is_file():
            raise InputError(f"{folder} is not {self.noun} (it has no {self.manifest}); `{self.made_by}` makes one")
        try:
            content: dict[str, Any] = json.loads(path.read_text("utf-8"))
            found = content["format"]
        except (ValueError, KeyError, TypeError) as error:
            raise self.damaged(folder, error) from error
        require_supported(found, self.version, folder)
        return content

    def write(self, folder: Path, content: dict[str, Any]) -> None:
        (folder / self.manifest).write_text(
            json.dumps({"made_by": self.made_by, "format": self.version, **content}, indent=1) + "\n", "utf-8"
        )

    def damaged(self, folder: Path, error: Exception) -> MoEQAError:
        cause = " ".join(str(error).split())[:200]
        return MoEQAError(f"{folder} is damaged ({cause}); restore it, or make it again with `{self.made_by}`")

    @contextmanager
    def claimed(self, folder: Path, overwrite: bool) -> Iterator[None]:
        """Keeps other writers away from `folder` for the block."""
        with writer_lock(folder, 0):
            self._require_writable(folder, overwrite)
            yield

    def _require_writable(self, folder: Path, overwrite: bool) -> None:
        """Even on request, only a folder of this kind is ever replaced."""
        _undo_interrupted_swap(folder)
        if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
            return
        manifest = folder / self.manifest
        if not manifest.is_file() or f'"made_by": "{self.made_by}"'.encode() not in manifest.read_bytes():
            raise InputError(f"{folder} exists and is not {self.noun}; choose another --out")
        if not overwrite:
            raise InputError(f"{folder} already exists; choose another --out, or pass --overwrite")
