"""The request and the error of the HTTP interface."""

from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, StrictInt, ValidationError

from moeqa import limits
from moeqa.errors import InputError, LimitError, UnknownProductError


class AskRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    question: str = Field(min_length=1, max_length=limits.QUESTION_CHARS, examples=["Is it waterproof?"])
    product_id: str | StrictInt | None = Field(None, description="a product in the store")
    reviews: list[str | dict[str, Any]] | None = Field(
        None, max_length=limits.REQUEST_REVIEWS, description="in place of the store: strings, or objects with `text`"
    )
    top_k: int = Field(5, ge=1, le=limits.TOP_K)
    min_relevance: float | None = Field(None, ge=0, le=1)
    count_all: bool = Field(False, description="read every sentence that could bear on it, to complete the tally")

    @classmethod
    def parse(cls, payload: Any) -> "AskRequest":
        try:
            if isinstance(payload, bytes | bytearray | str):
                limits.require_within(len(payload), limits.REQUEST_BYTES, "the request's size in bytes")
                return cls.model_validate_json(payload)
            return cls.model_validate(payload)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"{'.'.join(map(str, first['loc'][:2]))[:80] or 'request'}: {first['msg']}") from None


@dataclass(frozen=True)
class Failure:
    """TorchServe's error shape."""

    code: int
    type: str
    message: str

    @classmethod
    def of(cls, code: int, message: str) -> "Failure":
        name = "RequestTooLarge" if code == 413 else HTTPStatus(code).phrase.title().replace(" ", "")
        return cls(code, f"{name}Exception", message)

    @classmethod
    def from_error(cls, error: Exception) -> "Failure":
        for kind, code in ((LimitError, 413), (InputError, 400), (UnknownProductError, 404)):
            if isinstance(error, kind):
                return cls.of(code, str(error))
        return cls.of(500, "the server could not answer; its log has the cause")
