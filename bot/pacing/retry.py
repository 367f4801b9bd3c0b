"""Trying again after a failure: waits that double, with jitter so that callers fall out of step."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import tenacity

Result = TypeVar("Result")
FIRST_WAIT = 0.2


async def retry(
    work: Callable[[], Awaitable[Result]],
    *,
    on: type[Exception] | tuple[type[Exception], ...],
    longest: float,
    give_up: Callable[[tenacity.RetryCallState], bool] = tenacity.stop_never,
    report: Callable[[BaseException | None, int], None] = lambda error, failures: None,
) -> Result:
    """Repeat `work` while it raises `on`, and raise its last error if `give_up` says so.

    Waits grow to `longest` seconds, unless the error names its own in `after`. `report` is told of
    each failure before its wait.
    """
    try:  # tenacity costs more than a query does, so it starts only after a failure
        return await work()
    except on as error:
        first_failure = [error]

    def wait(state: tenacity.RetryCallState) -> float:
        return getattr(_error(state), "after", None) or _waits(longest)(state)

    async def attempt() -> Result:
        if first_failure:
            raise first_failure.pop()
        return await work()

    retrying = tenacity.AsyncRetrying(
        retry=tenacity.retry_if_exception_type(on),
        wait=wait,
        stop=give_up,
        before_sleep=lambda state: report(_error(state), state.attempt_number),
        reraise=True,
    )
    return await retrying(attempt)


def backoff(earlier_failures: int, longest: float) -> float:
    """Return the wait that `retry` would choose, for work that waits in a queue or the store."""
    state = tenacity.RetryCallState(tenacity.Retrying(), None, (), {})
    state.attempt_number = earlier_failures + 1
    return _waits(longest)(state)


def _waits(longest: float) -> tenacity.wait_combine:
    """Half of each wait is fixed, and half is random."""
    fixed = tenacity.wait_exponential(FIRST_WAIT / 2, max=longest / 2)
    jitter = tenacity.wait_random_exponential(FIRST_WAIT / 2, max=longest / 2)
    return tenacity.wait_combine(fixed, jitter)


def _error(state: tenacity.RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None
