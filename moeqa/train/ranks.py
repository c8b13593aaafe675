"""The processes of a run under torchrun, which share a file system. Without torchrun there is one."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import torch
from torch import distributed

from moeqa.jobs import core_count


def process_count() -> int:
    return int(os.environ["WORLD_SIZE"]) if distributed.is_torchelastic_launched() else 1


def processes_here() -> int:
    return int(os.environ["LOCAL_WORLD_SIZE"]) if process_count() > 1 else 1


def rank() -> int:
    return int(os.environ["RANK"]) if process_count() > 1 else 0


def own_share(items: Sequence[Any]) -> Sequence[Any]:
    """Never empty, since every process must take each step."""
    return items[rank() :: process_count()] or items[:1]


def share_weight(count: int) -> float:
    """What makes the mean of the processes' mean losses the mean over all `count` items."""
    return len(range(rank(), count, process_count())) * process_count() / count


def wait_for_all() -> None:
    if process_count() == 1:
        return
    if not distributed.is_initialized():
        if os.environ.get("OMP_NUM_THREADS") == "1":  # torchrun's default, which would leave most cores idle
            torch.set_num_threads(max(1, core_count() // processes_here()))
        on_gpus = torch.cuda.is_available()
        if on_gpus:
            torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
        # The first process may spend days on the features of a large corpus.
        distributed.init_process_group("nccl" if on_gpus else "gloo", timeout=timedelta(days=14))
    distributed.barrier()


@contextmanager
def first_process_first() -> Iterator[None]:
    """The others run the block after it, and so find what it has cached."""
    wait_for_all()
    if rank():
        wait_for_all()
    yield
    if not rank():
        wait_for_all()
