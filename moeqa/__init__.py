"""Answers questions about a product from its reviews."""

from typing import TYPE_CHECKING, Any

from moeqa import telemetry
from moeqa.answer.highlights import Highlight
from moeqa.answer.results import Answer, Evidence
from moeqa.errors import InputError, LimitError, MoEQAError, UnknownProductError

if TYPE_CHECKING:
    from moeqa.answer.engine import MoEQA

__version__ = "0.4.0"
__all__ = ["Answer", "Evidence", "Highlight", "InputError", "LimitError", "MoEQA", "MoEQAError", "UnknownProductError"]

# Here, since every entry point and every worker process passes this line before it imports a dependency.
telemetry.switch_off()


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `moeqa --help` does not wait for numpy and ONNX Runtime.
    if name == "MoEQA":
        from moeqa.answer.engine import MoEQA

        return MoEQA
    raise AttributeError(f"module 'moeqa' has no attribute {name!r}")
