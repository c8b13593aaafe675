"""Vectors as int8 codes, which keep their directions in a quarter of the memory."""

import numkong
import numpy as np


def codes_of(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(np.rint(vectors * (127 / np.abs(vectors).max(-1, keepdims=True, initial=1e-9))), np.int8)


def dots(codes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Of each row with one code, or with its own row of `others`. Exact, and without a wider copy of `codes`."""
    return np.asarray(numkong.dot(codes, others), np.float32) if len(codes) else np.zeros(0, np.float32)


def lengths(codes: np.ndarray) -> np.ndarray:
    return np.asarray(np.sqrt(dots(codes, codes)).clip(1e-9))
