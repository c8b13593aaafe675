"""What /metrics reports."""

import time
from collections.abc import Awaitable, Callable

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

from moeqa.answer.results import Answer
from moeqa.serve.messages import Failure


class Metrics:
    def __init__(self, in_flight: Callable[[], int]) -> None:
        self.registry = registry = CollectorRegistry()
        self.replies = Counter("moeqa_requests", "Questions, by status", ["code"], registry=registry)
        self._verdicts = Counter("moeqa_verdicts", "Answers, by verdict", ["verdict"], registry=registry)
        self._seconds = Histogram("moeqa_request_seconds", "Time to answer, with the wait", registry=registry)
        Gauge("moeqa_in_flight", "Questions waiting or running", registry=registry).set_function(in_flight)

    async def observe(self, answering: Awaitable[Answer | Failure]) -> Answer | Failure:
        started = time.perf_counter()
        result = await answering
        if isinstance(result, Answer):
            self.replies.labels(200).inc()
            self._verdicts.labels(result.verdict).inc()
            self._seconds.observe(time.perf_counter() - started)
        return result
