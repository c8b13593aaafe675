"""Runs independent jobs here or on Ray Data: the same function, and the results in the same order."""

import logging
import os
import pickle
import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from functools import cache
from itertools import islice
from typing import Any, TypeVar

from moeqa.errors import MoEQAError, missing_extra
from moeqa.telemetry import without_plain_http

Job = TypeVar("Job")
Result = TypeVar("Result")
_JOBS_A_CORE = 8  # in one Ray dataset; this bounds the memory of a stream


def core_count() -> int:
    """OMP_NUM_THREADS holds the user's limit, or a Ray worker's share. Under torchrun, 1 is only torchrun's default."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    set_by_torchrun = limit == "1" and os.environ.get("LOCAL_WORLD_SIZE", "1") != "1"
    if limit.isdecimal() and int(limit) and not set_by_torchrun:
        return int(limit)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def batched(items: Iterable[Job], size: int) -> Iterator[list[Job]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def run_jobs(work: Callable[[Job], Result], jobs: Iterable[Job], on_ray: bool = False) -> Iterator[Result]:
    if not on_ray:
        yield from map(work, jobs)
        return
    ray = _connected_ray()
    pickled_work = ray.put(ray.cloudpickle.dumps(work))

    def run_row(row: dict[str, Any]) -> dict[str, Any]:
        import ray

        try:
            outcome: Any = pickle.loads(ray.get(pickled_work))(pickle.loads(row["job"]))
        except (MoEQAError, OSError) as error:  # it reaches the user as it would without Ray
            outcome = error
        return {"outcome": pickle.dumps(outcome)}

    for wave in batched(jobs, _JOBS_A_CORE * int(ray.cluster_resources().get("CPU", 1))):
        dataset = ray.data.from_items([{"job": pickle.dumps(job)} for job in wave], override_num_blocks=len(wave))
        for row in dataset.map(run_row).iter_rows():
            if isinstance(outcome := pickle.loads(row["outcome"]), Exception):
                raise outcome
            yield outcome


@cache
def _connected_ray() -> Any:
    """The cluster at $RAY_ADDRESS, or else a private one on this machine's loopback."""
    address = os.environ.get("RAY_ADDRESS") or "local"
    if address == "local":
        os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")
        os.environ.update(RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=secrets.token_hex(32))
    try:
        import ray
        import ray.data
    except ImportError:
        raise missing_extra("ray", "Ray Data") from None
    with without_plain_http() if address == "local" else nullcontext():
        ray.init(address, include_dashboard=False, logging_level=logging.ERROR, log_to_driver=False)
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order, context.enable_progress_bars = True, False
    return ray
