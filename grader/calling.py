"""How a solution is called. The reference and a student's code are called the same way."""

from collections.abc import Callable
from functools import partial
from typing import Any

from grader.values import Raises

# The name under which a driver's source leaves the driver.
DRIVER = "__driver__"


def entry_point(functions: list[Any], driver: str) -> Callable[..., Any]:
    """The function itself, or the problem's driver with the functions as its first arguments."""
    if not driver:
        return functions[0]  # type: ignore[no-any-return]
    namespace: dict[str, Any] = {"__name__": "driver"}
    exec(compile(driver, "<driver>", "exec", dont_inherit=True), namespace)
    return partial(namespace[DRIVER], *functions)


def as_answer(error: BaseException) -> Raises:
    return Raises(tuple(kind.__name__ for kind in type(error).__mro__[:-1]))
