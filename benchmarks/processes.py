"""Starts commands and servers, and measures them."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import httpx
import psutil


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mb: float


def run_moeqa(*arguments: object) -> Cost:
    """The peak is never below this process's own, which a child inherits."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "moeqa", *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        raise RuntimeError(f"moeqa {arguments} failed")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def resident_mb(process_id: int) -> float:
    process = psutil.Process(process_id)
    return float(sum(part.memory_info().rss for part in [process, *process.children(recursive=True)]) / 1e6)


@contextmanager
def server(module: str, *arguments: object) -> Iterator[tuple[httpx.Client, int]]:
    """Yields a client and the process id of a server that announces its loopback address."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stderr or () if line.startswith("Serving")).split()[-1]
            with httpx.Client(base_url=address, timeout=300, limits=httpx.Limits(max_connections=None)) as client:
                yield client, process.pid
        finally:
            process.kill()
