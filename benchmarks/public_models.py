"""The public models that the benchmarks use as peers."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch

from moeqa.disk import cache_folder
from moeqa.networks.runtime import Network, TextOrPair, digest
from moeqa.train.networks.cached import CachedNetwork

RANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
JUDGE = "google/flan-t5-base"
_PROMPT = "{sentence}\n{question} yes or no?"
_BATCH = 32
_DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def cached(network: Network) -> Network:
    return CachedNetwork(network, cache_folder() / "outputs")


class Voter:
    """flan-t5's log-odds of yes over no for (question, sentence) pairs."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.fingerprint = digest(f"{name} {_PROMPT}".encode())

    @cached_property
    def _parts(self) -> tuple[Any, Any]:
        from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

        return AutoTokenizer.from_pretrained(self.name), AutoModelForSeq2SeqLM.from_pretrained(self.name).to(_DEVICE)

    @torch.inference_mode()
    def __call__(self, inputs: Sequence[TextOrPair]) -> np.ndarray:
        tokenizer, model = self._parts
        yes, no = ([tokenizer(form).input_ids[0] for form in (word, word.title())] for word in ("yes", "no"))
        prompts = [_PROMPT.format(question=pair[0][:300], sentence=pair[1][:1200]) for pair in inputs]
        odds = []
        for start in range(0, len(prompts), _BATCH):
            batch = tokenizer(prompts[start : start + _BATCH], padding=True, return_tensors="pt").to(_DEVICE)
            logits = model(**batch, decoder_input_ids=batch.input_ids[:, :1] * 0, use_cache=False).logits[:, 0]
            odds.append(logits[:, yes].logsumexp(1) - logits[:, no].logsumexp(1))
        return torch.cat(odds)[:, None].cpu().numpy()


class Ranker:
    """The ms-marco cross-encoder's relevance logit."""

    fingerprint = digest(RANKER.encode())

    @cached_property
    def _model(self) -> Any:
        from sentence_transformers import CrossEncoder

        return CrossEncoder(RANKER, activation_fn=torch.nn.Identity())

    def __call__(self, inputs: Sequence[TextOrPair]) -> np.ndarray:
        return np.asarray(self._model.predict(list(inputs), show_progress_bar=False))[:, None]
