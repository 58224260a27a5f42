"""How a solution is called. The reference and a student's code are called the same way."""

from collections.abc import Callable
from functools import partial
from typing import Any

from grader.records.suite import Driver
from grader.values import Raises


def caller(driver: Driver | None) -> Callable[[list[Any]], Callable[..., Any]]:
    """Turns a solution's functions into what is called: the function itself, or the driver given them first."""
    if not driver:
        return lambda functions: functions[0]
    namespace: dict[str, Any] = {"__name__": "driver"}
    exec(compile(driver.source, "<driver>", "exec", dont_inherit=True), namespace)
    return lambda functions: partial(namespace[driver.name], *functions)


def as_answer(error: BaseException) -> Raises:
    return Raises(tuple(kind.__name__ for kind in type(error).__mro__[:-1]))
