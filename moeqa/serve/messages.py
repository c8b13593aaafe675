"""The requests and the error of the HTTP interface."""

from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, Self

from fastapi import HTTPException
from pydantic import BaseModel, ConfigDict, Field, StrictInt, ValidationError

from moeqa import limits
from moeqa.errors import InputError, LimitError, MoEQAError, UnknownProductError


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    @classmethod
    def parse(cls, payload: Any) -> Self:
        try:
            if isinstance(payload, bytes | bytearray | str):
                limits.require_within(len(payload), limits.REQUEST_BYTES, "the request's size in bytes")
                return cls.model_validate_json(payload)
            return cls.model_validate(payload)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"{'.'.join(map(str, first['loc'][:2]))[:80] or 'request'}: {first['msg']}") from None


class AskRequest(Message):
    question: str = Field(min_length=1, max_length=limits.QUESTION_CHARS, examples=["Is it waterproof?"])
    product_id: str | StrictInt | None = Field(None, description="a product in the store")
    reviews: list[str | dict[str, Any]] | None = Field(
        None, max_length=limits.REQUEST_REVIEWS, description="in place of the store: strings, or objects with `text`"
    )
    top_k: int = Field(5, ge=1, le=limits.TOP_K)
    min_relevance: float | None = Field(None, ge=0, le=1)
    count_all: bool = Field(False, description="read every sentence that could bear on it, to complete the tally")


class ShopperQuestion(Message):
    question: str = Field(min_length=1, max_length=limits.QUESTION_CHARS, examples=["Is it waterproof?"])
    product_id: str | StrictInt


class Feedback(Message):
    id: str = Field(description="the `Answer-Id` header of an answer")
    up: bool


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

    def for_shoppers(self) -> "Failure":
        """The engine's own messages may name other products."""
        vague = {400: "the question or the product id is not valid", 404: "there are no reviews of this product"}
        return self.of(self.code, vague.get(self.code, self.message))

    def raised(self) -> HTTPException:
        return HTTPException(self.code, self.message)


def busy() -> HTTPException:
    return HTTPException(503, "the queue is full; try again shortly", {"Retry-After": "1"})


def cause_of(error: Exception) -> str:
    """For the log. Another library's message may quote the question or a review."""
    return str(error) if isinstance(error, MoEQAError) else type(error).__name__
