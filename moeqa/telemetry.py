"""Keeps our dependencies from reporting to their makers."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_OPT_OUTS = {
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "RAY_USAGE_STATS_ENABLED": "0",
    "WANDB_ERROR_REPORTING": "false",
}
# A proxy without a host fails a request before it opens a socket. The lower-case names outrank the upper-case ones.
_NO_WAY_OUT = {"http_proxy": "http://", "no_proxy": "none.invalid"}


def switch_off() -> None:
    """The libraries read these variables when they are imported. A value that the user has set stands."""
    os.environ.update({name: value for name, value in _OPT_OUTS.items() if not os.environ.get(name)})
    if onnxruntime := sys.modules.get("onnxruntime"):
        onnxruntime.disable_telemetry_events()


@contextmanager
def without_plain_http() -> Iterator[None]:
    """For processes started in the block. A Ray head queries the clouds' metadata addresses, even with reports off."""
    before = {name: os.environ[name] for name in _NO_WAY_OUT if name in os.environ}
    os.environ.update(_NO_WAY_OUT)
    try:
        yield
    finally:
        for name in _NO_WAY_OUT:
            del os.environ[name]
        os.environ.update(before)
