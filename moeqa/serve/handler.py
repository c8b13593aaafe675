"""One handler with TorchServe's contract, which `moeqa serve` hosts too."""

import logging
import os
import traceback
from collections.abc import Callable, Sequence
from dataclasses import asdict
from http import HTTPStatus
from pathlib import Path
from typing import Any, TypeVar

from moeqa.answer.engine import MoEQA
from moeqa.answer.results import Answer
from moeqa.predict.folder import MODEL_FOLDER
from moeqa.serve.messages import AskRequest, Failure, cause_of

Result = TypeVar("Result")
_log = logging.getLogger(__name__)


class Handler:
    """A request that fails becomes a Failure and passes through the later stages, so that it fails alone."""

    qa: MoEQA

    def __init__(self, qa: MoEQA | None = None) -> None:
        if qa is not None:
            self.qa = qa

    def initialize(self, context: Any) -> None:
        """The model is $MOEQA_MODEL, else the one in the archive, else the shipped one. The store is $MOEQA_STORE."""
        archive = Path((getattr(context, "system_properties", None) or {}).get("model_dir") or os.devnull)
        archived = archive if (archive / MODEL_FOLDER.manifest).exists() else None
        self.qa = MoEQA.load(os.environ.get("MOEQA_MODEL") or archived, os.environ.get("MOEQA_STORE") or None)

    def preprocess(self, data: list[dict[str, Any]]) -> list[AskRequest | Failure]:
        return [guarded(lambda row: AskRequest.parse(row.get("body") or row.get("data")), row) for row in data]

    def load(self, question: AskRequest) -> Failure | None:
        """Brings a stored product into memory, ahead of `inference`."""
        loaded = guarded(lambda product_id: self.qa.experts(None, product_id), question.product_id)
        return loaded if isinstance(loaded, Failure) else None

    def inference(self, questions: Sequence[AskRequest | Failure]) -> list[Answer | Failure]:
        return [guarded(lambda question: self.qa.ask(**vars(question)), question) for question in questions]

    def postprocess(self, results: list[Answer | Failure]) -> list[dict[str, Any]]:
        return [asdict(result) for result in results]

    def handle(self, data: list[dict[str, Any]], context: Any = None) -> list[dict[str, Any]]:
        results = self.inference(self.preprocess(data))
        for position, result in enumerate(results):
            if isinstance(result, Failure) and context is not None:
                context.set_response_status(result.code, HTTPStatus(result.code).phrase, position)
        return self.postprocess(results)


def guarded(stage: Callable[[Any], Result], item: Any) -> Result | Failure:
    if isinstance(item, Failure):
        return item
    try:
        return stage(item)
    except Exception as error:
        failure = Failure.from_error(error)
        if failure.code == HTTPStatus.INTERNAL_SERVER_ERROR:
            _log.error("a request failed: %s\n%s", cause_of(error), "".join(traceback.format_tb(error.__traceback__)))
        return failure
