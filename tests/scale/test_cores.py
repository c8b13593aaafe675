import os

import pytest

from moeqa.jobs import core_count


@pytest.mark.parametrize(
    ("limit", "processes", "cores"),
    [("", "1", 8), ("0", "1", 8), ("many", "1", 8), ("1", "1", 1), ("3", "1", 3), ("3", "2", 3), ("1", "2", 8)],
)
def test_the_users_limit_stands_and_torchruns_default_does_not(monkeypatch, limit, processes, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", limit)
    monkeypatch.setenv("LOCAL_WORLD_SIZE", processes)
    assert core_count() == cores
