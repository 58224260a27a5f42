"""Runs a solution with the result of each step of arithmetic moved a little, as other rounding would move it.

This is Monte Carlo arithmetic. It shows errors that nudging the inputs cannot, such as that of `1 - sigmoid(35)`.
"""

import ast
import copy
import math
import operator
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from grader.source.rewriting import Rewriter, called_name

DOUBLE = 2.0**-52
# A step in a loop is moved only this often. By then its effect has shown, and a loop that waits for a fixed point ends.
MOVES_PER_STEP = 100
_EPSILONS = {"float32": 2.0**-23, "float16": 2.0**-10, "bfloat16": 2.0**-7}
_OPERATORS = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.MatMult: "matmul",
}
# These come to 1 exactly only at 0. Elsewhere a result of 1 has lost the digits that mattered.
_SATURATING = {"exp", "exp2", "cos", "sin", "cosh", "tanh", "erf", "expit", "cdf"}
# Other functions, such as `max` and `sorted`, hand back their arguments, which must stay equal to themselves.
_ROUNDING = """log log2 log10 log1p expm1 logaddexp logsumexp sqrt cbrt square pow power hypot tan sinh asin acos atan
    atan2 arcsin arccos arctan arctan2 gamma lgamma add subtract multiply divide sum fsum cumsum prod cumprod mean fmean
    average var std cov dot vdot inner outer matmul einsum tensordot trace norm inv pinv solve det cholesky"""

_CUTTING = ("round", "around", "divmod", "fmod", "remainder", "floor_divide")
_PRECISION = re.compile(r"\.\d+[f%]")


def _formats_only_decimals(template: ast.expr | None, opening: str) -> bool:
    """Whether it is a string such as "%.2f", which would show a moved number as it shows the original."""
    text = template.value if isinstance(template, ast.Constant) and isinstance(template.value, str) else ""
    return 0 < text.count(opening) == len(_PRECISION.findall(text))


def _mantissa(values: Any) -> Any:
    return np.frexp(values)[0] if isinstance(values, np.ndarray) else math.frexp(values)[0]


def is_short_in_binary(values: Any, epsilon: float) -> Any:
    """Whether a float, or each of an array, ends in so many zero bits that it was surely not rounded."""
    fraction = _mantissa(values)
    return fraction * 2.0 ** (37 if epsilon == DOUBLE else 12) % 1 == 0


def _is_exact(values: Any, epsilon: float) -> Any:
    """Short decimals count too: 7 / 10 meets a threshold of 0.7 on paper, and in every program."""
    is_short_in_decimal = ((values * 1e6 + 0.5) // 1 / 1e6 == values) & (abs(values) < 1e4)
    return is_short_in_binary(values, epsilon) | is_short_in_decimal


def _noise(values: Any, salt: int) -> Any:
    """From 0.5 to 1.5 in size, of either sign. Equal numbers get the same, so that ties stay ties."""
    fraction = abs(_mantissa(values))
    uniform = (fraction * 2.0**27 % 1 + fraction) * (1e9 * math.sqrt(2.1 + salt)) % 1
    return 2 * uniform - 1.5 + (uniform >= 0.5)


class Jitter(Rewriter):
    def __init__(self) -> None:
        self.steps = 0
        self.start(0, 0)

    def start(self, salt: int, ulps: float) -> None:
        """Begins a run in which results move by about this many units in their last place."""
        self.salt, self.ulps = salt, ulps
        self.uses: dict[int, int] = {}
        # The coarsest precision met in the run, and whether it has met any real number.
        self.epsilon, self.has_reals = DOUBLE, False

    def _next_step(self) -> int:
        self.steps += 1
        return self.steps

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if _formats_only_decimals(node.left, "%") and isinstance(node.op, ast.Mod):
            node.right = self._before_a_cut(node.right)
        elif name := _OPERATORS.get(type(node.op)):
            return self.call("operate", node, self._next_step(), name, node.left, node.right)
        return node

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.AST:
        if node.format_spec and _PRECISION.search(ast.unparse(node.format_spec)):
            node.value = self._before_a_cut(self.visit(node.value))
        return node

    def _before_a_cut(self, value: ast.expr) -> ast.expr:
        return self.call("cut", value, value)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        name = _OPERATORS.get(type(node.op))
        # The target is about to be read twice, which must have no effect.
        is_plain = not any(isinstance(part, ast.Call | ast.NamedExpr) for part in ast.walk(node.target))
        node.value = self.visit(node.value)
        if not name or not is_plain:
            return node
        current = copy.deepcopy(node.target)
        current.ctx = ast.Load()
        updated = self.call("operate", node, self._next_step(), f"i{name}", current, node.value)
        return ast.copy_location(ast.Assign([node.target], updated), node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        name = called_name(node.func)
        is_format = name == "format" and _formats_only_decimals(getattr(node.func, "value", None), "{")
        if name in _CUTTING or is_format:
            node.args = [each if isinstance(each, ast.Starred) else self._before_a_cut(each) for each in node.args]
        if name == "round" and isinstance(node.func, ast.Attribute):
            node.func.value = self.call("cut_table", node, node.func.value)
        if name not in {*_ROUNDING.split(), *_SATURATING}:
            return self.call("note_precision", node, node)
        node.func = self.call("rounding", node, self._next_step(), name, node.func)
        return node

    def note_precision(self, value: Any) -> Any:
        if hasattr(type(value), "dtype"):
            self.epsilon = max(self.epsilon, _epsilon_of(value))
        return value

    def operate(self, step: int, name: str, left: Any, right: Any) -> Any:
        if name.endswith(("floordiv", "mod")) and not isinstance(left, str | bytes):
            right = self.cut(right)
        result = getattr(operator, name)(left, right)
        if type(result) is int:
            return result

        def has_swallowed_a_term(values: Any) -> Any:
            if name not in ("add", "sub", "iadd", "isub"):
                return False
            first, second = (term if isinstance(term, int | float) else np.asarray(term) for term in (left, right))
            return (values + first == values) & (first != 0) | (values + second == values) & (second != 0)

        moved = self._moved(step, result, has_swallowed_a_term)
        if result is left and type(result) is np.ndarray:  # `+=` must still change the array itself
            result[...] = moved
            return result
        return moved

    def cut(self, value: Any) -> Any:
        """For a value that is about to be rounded or divided into whole parts. There 0.05 is not exact after all."""
        if type(value) is tuple:
            return tuple(self.cut(item) for item in value)
        if type(value) is int or (values := _reals_in(value)) is None:
            return value
        self.has_reals, epsilon = True, _epsilon_of(value)
        # Always the same way, and farther than the steps before, so that a pair of runs surely falls on both sides.
        change = np.where(is_short_in_binary(values, epsilon), 0, 16 * self.ulps * epsilon)
        return value * (1 + (change if change.ndim else float(change)))

    def cut_table(self, value: Any) -> Any:
        """The same for a Series or DataFrame whose own `round` is called. Its columns may be of several dtypes."""
        if not hasattr(type(value), "iloc"):
            return value
        if value.ndim == 1:
            return self.cut(value)
        table = value.copy()
        for place in range(table.shape[1]):
            table.isetitem(place, self.cut(table.iloc[:, place]))
        return table

    def rounding(self, step: int, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def moving(*arguments: Any, **options: Any) -> Any:
            def has_saturated(values: Any) -> Any:
                is_at_stake = name in _SATURATING and len(arguments) == 1 and np.shape(arguments[0]) == np.shape(values)
                return is_at_stake and (abs(values) == 1) & (np.asarray(arguments[0]) != 0)

            return self._moved(step, function(*arguments, **options), has_saturated)

        return moving

    def _moved(self, step: int, result: Any, only_looks_exact: Callable[[Any], Any]) -> Any:
        self.note_precision(result)
        if (values := _reals_in(result)) is None or not self.ulps:
            return result
        self.has_reals = True
        uses = self.uses[step] = self.uses.get(step, 0) + 1
        if uses > MOVES_PER_STEP:
            return result
        epsilon = _epsilon_of(result)
        is_rounded = (_is_exact(values, epsilon) ^ True) | only_looks_exact(values)
        change = self.ulps * epsilon * _noise(values, self.salt)
        if isinstance(values, float):
            return type(result)(values * (1 + change)) if is_rounded and math.isfinite(values) else result
        moved = result * np.where(is_rounded & np.isfinite(values), 1 + change, 1)
        return moved if epsilon == DOUBLE else moved.astype(result.dtype)


def _epsilon_of(value: Any) -> float:
    dtype = getattr(value, "dtype", None)
    if dtype is None or getattr(dtype, "itemsize", 0) >= 8:  # naming a dtype is slow
        return DOUBLE
    return _EPSILONS.get(str(dtype).rpartition(".")[2], DOUBLE)


def _reals_in(result: Any) -> Any:
    """A float or a float64 array for a real number, an array or a table of them; otherwise None."""
    if isinstance(result, float | np.floating):
        return float(result)
    if type(result) is not np.ndarray and not hasattr(type(result), "to_numpy"):
        return None
    values = np.asarray(result)
    return values.astype(float, copy=False) if values.dtype.kind == "f" and values.ndim else None
