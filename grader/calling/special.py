"""Special methods, called and written as Python spells them, so that an inherited or missing one acts as usual."""

import operator
from collections.abc import Callable
from typing import Any

from msgspec import Struct


class Special(Struct, frozen=True):
    # Takes the object and then the arguments.
    function: Callable[..., Any]
    # The same as code, in which {0} is the object.
    code: str

    @property
    def parameter_count(self) -> int:
        return self.code.count("{") - 1


_FUNCTIONS: tuple[Callable[..., Any], ...] = (len, str, repr, bool, next, abs, int, float)
_ARITHMETIC = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "matmul": "@"}
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


def _reflected(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda target, operand: function(operand, target)


SPECIAL: dict[str, Special] = {
    **{f"__{each.__name__}__": Special(each, each.__name__ + "({0})") for each in _FUNCTIONS},
    **{
        f"__{name}__": Special(getattr(operator, name), f"{{0}} {sign} {{1}}")
        for name, sign in (_ARITHMETIC | _COMPARISONS | {"pow": "**"}).items()
    },
    **{
        f"__r{name}__": Special(_reflected(getattr(operator, name)), f"{{1}} {sign} {{0}}")
        for name, sign in _ARITHMETIC.items()
    },
    # An iterator is made a list with every other answer.
    "__iter__": Special(iter, "list({0})"),
    "__reversed__": Special(reversed, "list(reversed({0}))"),
    "__neg__": Special(operator.neg, "-{0}"),
    "__contains__": Special(operator.contains, "{1} in {0}"),
    "__getitem__": Special(operator.getitem, "{0}[{1}]"),
    "__setitem__": Special(operator.setitem, "{0}[{1}] = {2}"),
    "__delitem__": Special(operator.delitem, "del {0}[{1}]"),
}
