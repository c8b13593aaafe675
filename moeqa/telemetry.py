"""Keeps our dependencies from reporting to their makers."""

import os
import sys

_OPT_OUTS = {
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "RAY_USAGE_STATS_ENABLED": "0",
    "WANDB_ERROR_REPORTING": "false",
}


def switch_off() -> None:
    """The libraries read these variables when they are imported. A value that the user has set stands."""
    os.environ.update({name: value for name, value in _OPT_OUTS.items() if not os.environ.get(name)})
    if onnxruntime := sys.modules.get("onnxruntime"):
        onnxruntime.disable_telemetry_events()
