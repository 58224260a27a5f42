"""Makes up an example where the file has none: the likeliest values on which the solution runs."""

import ast
import itertools
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from typing import Any

import numpy as np

from grader.authoring.drafting import names
from grader.authoring.drafting.parameters import Parameter
from grader.authoring.drafting.running import Arguments, Outcome
from grader.authoring.drafting.solution import Solution, is_named

MOST_TRIES = 1500
_ROWS = [[3, -1, 4, 2], [1, 5, -2, 6], [2, 7, 9, -3], [8, 2, 1, 4]]
_TEXTS = ["The cat sat, on a mat", "banana", "1011"]
_IS_TEXT = r"§\.(lower|upper|split|strip|replace|startswith|endswith|is[a-z]+|find|encode|title)\("
_IS_CHARACTERS = r"for (\w+) in §[\s\S]*(\b\1\.(is[a-z]+|lower|upper)\(|ord\(\1\)|\b\1 (==|in) ')"
_IS_SEQUENCE = r"§\[|\b(len|sorted|sum|enumerate|zip|set|list|reversed|Counter)\((\w+, )?§|\bin §|\b(min|max)\(§\)"
_IS_MATRIX = r"§(\.T\b|\.shape\[1|\[\w+\]\[|\[[\w:]+, )|, \w+\)? = §\.shape|row in §|len\(§\[0|zip\(\*§"


def invented(solution: Solution, parameters: list[Parameter], run: Callable[[Arguments], Outcome]) -> Arguments:
    """Values that the solution answers, or else the likeliest."""
    choices = [candidates(solution, parameter, turn) for turn, parameter in enumerate(parameters)]
    places = itertools.islice(itertools.product(*(range(len(each)) for each in choices)), 100 * MOST_TRIES)
    tries = [
        {parameter.name: values[place] for parameter, values, place in zip(parameters, choices, chosen)}
        for chosen in sorted(places, key=sum)[:MOST_TRIES]
    ]
    return next((arguments for arguments in tries if run(arguments).kind == "answer"), tries[0])


def candidates(solution: Solution, parameter: Parameter, turn: int = 0) -> list[Any]:
    """The likeliest first. `turn` makes them differ from those of other parameters."""
    name = parameter.name
    with suppress(SyntaxError):
        if annotated := _annotated(ast.parse(parameter.annotation, mode="eval").body, solution, name, turn):
            return annotated
    uses_numpy = solution.has(r"\bnp\.|\bnumpy\.| @ |\.(shape|T)\b|\.(mean|sum|std|dot)\(")
    arrays = _arrays(solution, name, turn, float if uses_numpy else int)
    arrays = list(map(np.array, arrays)) if uses_numpy else arrays
    if solution.has(r"\btorch\."):
        arrays = [import_module("torch").tensor(each) for each in arrays]
    numbers, texts = _numbers(name, turn), [*solution.words_for(name)[:1], *_texts(solution)]
    others = [["pear", "fig", "pear", "plum"], [(1, 3), (2, 6), (8, 9)], {"pear": 3, "fig": 1}, *_records(solution)]
    if solution.has(rf"{_IS_TEXT}|{_IS_CHARACTERS}", name) or solution.words_for(name) or is_named(name, names.TEXT):
        return others + texts if name.endswith("s") and name != "s" else texts + others + arrays
    if solution.has(r"§\.(items|keys|values|get)\(|§\['", name):
        return [*(records[0] for records in _records(solution)), others[2], {"pear": [3, 1], "fig": [2]}]
    if solution.has(_IS_SEQUENCE, name) or (uses_numpy and not _is_scalar(solution, name)):
        return arrays + others + texts + numbers
    return numbers + arrays + texts + others


def _is_scalar(solution: Solution, name: str) -> bool:
    return is_named(name, f"{names.WHOLE} {names.FRACTION} {names.SCALE}") or solution.has(r"range\(§", name)


def _numbers(name: str, turn: int) -> list[Any]:
    return [0.5, 2] if is_named(name, names.FRACTION) else [2 + turn, 1, 0.5]


def _texts(solution: Solution) -> list[str]:
    return [*_TEXTS, solution.clues.letters[:6]]


def _records(solution: Solution) -> list[list[dict[str, Any]]]:
    """Lists of records with the fields that the code looks up."""
    keys = list(dict.fromkeys(re.findall(r"\['(\w+)'\]", solution.code)))[:5]
    forms = itertools.product(*([(3, 1, 4), ("ann", "bob", "ann")] for _ in keys)) if keys else ()
    found = [[dict(zip(keys, row)) for row in zip(*columns)] for columns in forms]
    return sorted(found, key=lambda rows: sum(_is_text(solution, key) != isinstance(rows[0][key], str) for key in keys))


def _is_text(solution: Solution, key: str) -> bool:
    return is_named(key, names.TEXT) or bool(solution.words_for(key))


def _arrays(solution: Solution, name: str, turn: int, kind: type) -> list[Any]:
    rows: Any = np.roll(np.array(_ROWS, kind), turn, axis=0)
    labels, shares = np.roll([1, 0, 1, 1], turn), np.roll([0.1, 0.7, 0.4, 0.8], turn)
    vectors = [rows[0], rows[0, :3], abs(rows[0]), labels, shares]
    matrices = [rows[:, :3], rows, rows[:3], rows[:3, :3], abs(rows[:, :3]), rows[:2, :2], rows @ rows.T]
    if not solution.has(r"[=!]= 1\b|log|&|\b1 - y"):  # nothing says that there are only two classes
        labels = np.roll([1, 0, 3, 1], turn)
    if is_named(name, names.PROBABILITY):
        vectors.insert(0, shares if solution.has(r"1(\.0)? - |>") else shares / 2)
        matrices.insert(0, np.array([[0.2, 0.5, 0.3], [0.1, 0.1, 0.8], [0.6, 0.3, 0.1], [0.25, 0.5, 0.25]]))
    elif is_named(name, names.LABEL) and solution.has(r"[=!]=|log|unique|bincount|Counter|&"):
        vectors.insert(0, shares if is_named(name, "pred hat") and solution.has("log") else labels)
    is_matrix = name[0].isupper() or is_named(name, "matrix grid image board") or solution.has(_IS_MATRIX, name)
    return [each.tolist() for each in (matrices + vectors if is_matrix else vectors + matrices)]


def _annotated(node: ast.expr, solution: Solution, name: str, turn: int) -> list[Any]:
    """Values of the annotated type; none if it does not say enough."""
    if isinstance(node, ast.BinOp):  # int | None
        return _annotated(node.left, solution, name, turn)
    head, parts = node, list[ast.expr]()
    if isinstance(node, ast.Subscript):
        head, parts = node.value, getattr(node.slice, "elts", [node.slice])
    kind = ast.unparse(head).rpartition(".")[2].lower()
    inner = [_annotated(part, solution, name, turn + place) for place, part in enumerate(parts)]
    simple: dict[str, Callable[[], list[Any]]] = {
        "int": lambda: [2 + turn, 1],
        "float": lambda: list(map(float, _numbers(name, turn))),
        "bool": lambda: [True],
        "str": lambda: [*solution.words_for(name)[:1], *_texts(solution)],
        "literal": lambda: [part.value for part in parts if isinstance(part, ast.Constant)],
        "ndarray": lambda: list(map(np.array, _arrays(solution, name, turn, float))),
    }
    if kind in simple:
        return simple[kind]()
    return list(_holding(kind, inner, solution, name, turn)) if inner and inner[0] else []


def _holding(kind: str, inner: list[list[Any]], solution: Solution, name: str, turn: int) -> Iterator[Any]:
    item = inner[0][0]
    if kind in ("optional", "union"):
        yield from inner[0]
    elif kind == "tuple":
        yield tuple(values[0] if values else item for values in inner)
    elif kind in ("dict", "mapping") and inner[-1]:
        yield dict.fromkeys(["pear", "fig"] if isinstance(item, str) else [1, 2], inner[-1][0])
    elif kind in ("list", "sequence", "iterable"):
        cell = item[0] if isinstance(item, list) else item
        if type(cell) in (int, float):
            yield from (each for each in _arrays(solution, name, turn, type(cell)) if np.ndim(each) > np.ndim(item))
        yield ["pear", "fig", "plum"] if isinstance(item, str) else [item, item]
