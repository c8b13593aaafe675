"""Measurements behind docs/results.md and docs/speed.md."""

import moeqa  # noqa: F401  it switches telemetry off, before a benchmark imports ONNX Runtime
