"""Completes a spec that has `program`, and refuses inputs that cannot be typed."""

import re
from typing import Any

from msgspec.structs import replace

from grader.inputs.base import Input
from grader.inputs.node import Node, SpecError
from grader.inputs.types.any_of import AnyOf
from grader.inputs.types.array import Array
from grader.inputs.types.choice import Choice
from grader.inputs.types.list_of import ListOf
from grader.inputs.types.string import String
from grader.inputs.types.tuple_of import TupleOf
from grader.records.program_names import PROGRAM
from grader.source.reference_lines import is_notebook
from grader.spec.model import Problem
from grader.values import leaves

# How much an input may hold: many lines, one line of several values, or one value.
LINES, LINE, VALUE = 2, 1, 0
_SINGLE_VALUES = ("int", "count", "float", "bool")
_TOO_DEEP = "is nested too deeply: a list is an item to a line, and a tuple or an inner list is one line of values"
_LINE_BREAK = "has a line break in it; for several lines, use a `list` of `str`"


def as_program(problem: Problem, root: Node) -> Problem:
    assert problem.program
    if not re.fullmatch(r'[^\x00-\x1f/\\:*?"<>|.][^\x00-\x1f/\\:*?"<>|]*\.py', problem.program):
        message = "`program` should be the name of the file that students hand in, such as change.py, with no folder"
        raise SpecError(root.child("program").line, message)
    if is_notebook(problem.reference):
        message = "a program's `reference` is a .py file of its own, since all of it is run; name one"
        raise SpecError(root.child("program").line, message)
    for name, declared in problem.inputs.items():
        if reason := _why_not_typed(declared, LINES):
            raise SpecError(root.child("inputs", name).line, f"`{name}` cannot be typed for a program: it {reason}")
    for index, case in enumerate(problem.cases):
        if case.calls:
            raise SpecError(root.child("cases", index, "calls").line, "`calls` goes with `class`, not with `program`")
        for name in filter(lambda name: _has_line_break(case.args[name]), case.args):
            raise SpecError(root.child("cases", index, "args", name).line, f"`{name}` {_LINE_BREAK}")
    return replace(problem, function=PROGRAM, title=problem.title or problem.program)


def _has_line_break(value: Any) -> bool:
    return any(isinstance(leaf, str) and ("\n" in leaf or "\r" in leaf) for leaf in leaves(value))


def _why_not_typed(declared: Input | None, room: int) -> str | None:
    """Words that follow "it"; None if every value of the declaration can be typed in that much room."""
    match declared:
        case None:
            return "may be null"
        case String():
            return _LINE_BREAK if _has_line_break(declared.alphabet) else None
        case Choice():
            return _why_not_an_option(declared.options)
        case AnyOf():
            return _first_reason(declared.options, room)
        case Array() if not declared.libraries():
            return _TOO_DEEP if len(declared.shape) > room else None
        case ListOf(container="list") if room == LINES:
            return _why_not_typed(declared.of, LINE)
        case ListOf() | TupleOf():
            return _TOO_DEEP if room == VALUE else _first_reason(declared.parts(), VALUE)
    if (kind := declared.__struct_config__.tag) in _SINGLE_VALUES:
        return None
    return f"holds a {'Series or tensor' if kind == 'array' else f'`{kind}`'}; use numbers, text, lists and tuples"


def _first_reason(declarations: list[Any], room: int) -> str | None:
    return next(filter(None, (_why_not_typed(each, room) for each in declarations)), None)


def _why_not_an_option(options: list[Any]) -> str | None:
    if not all(isinstance(option, str | int | float) for option in options):
        return "has an option that is not a number, text, true or false"
    return _LINE_BREAK if _has_line_break(options) else None
