"""Finds the problem's functions in a loaded submission, or says why they are not there."""

import ast
import re
from typing import Any

from grader.calling.base import WayOfCalling
from grader.errors import nearest
from grader.records.places import Spot
from grader.sandbox.messages import Rejected
from grader.sandbox.worker.loader import Loader
from grader.source.parsing import Program


def find_functions(loader: Loader, way: WayOfCalling) -> list[Any] | Rejected:
    namespace, names = vars(loader.module), way.instructions.functions
    for name in names:
        if name not in namespace:
            return _missing(loader, name)
        if way.needs_callables and not callable(namespace[name]):
            binders = loader.script.plan.selection.binders.get(name)
            reason = f"`{name}` is not a function by the end of the file; something else has taken its name"
            return Rejected(reason, loader.script.steps[binders[-1]].spot if binders else None)
    functions = [namespace[name] for name in names]
    if objection := way.objection(functions):
        return Rejected(objection, defined_at(loader, names[0]))
    return functions


def defined_at(loader: Loader, name: str) -> Spot | None:
    """Where the name gets its last definition, or else its last value."""
    binders = loader.script.plan.selection.binders.get(name)
    return place_of(loader.program, name) or (loader.script.steps[binders[-1]].spot if binders else None)


def place_of(program: Program, name: str) -> Spot | None:
    """Where a function or class was last defined."""
    places = [(file, each.lineno) for file, each in program.statements if getattr(each, "name", None) == name]
    return places[-1] if places else None


def _missing(loader: Loader, name: str) -> Rejected:
    if spot := loader.lost.get(name):
        return Rejected(f"{loader.reasons[spot]}, so `{name}` was never defined", spot)
    for skipped in loader.program.skipped:
        source = loader.program.sources[skipped.spot[0]]
        if re.search(rf"(def|class)\s+{name}\b", source):
            return Rejected(skipped.reason, skipped.spot)
    for misplaced in loader.script.misplaced:
        if misplaced.name == name and misplaced.kind in ("guarded", "in_text"):
            return Rejected(misplaced.reason, misplaced.spot)
    for file, statement in loader.program.statements:
        for node in ast.walk(statement):
            if isinstance(node, ast.FunctionDef) and node.name == name:
                return Rejected(f"`{name}` is inside another block; define it at the left margin", (file, node.lineno))
    for file, source in loader.program.sources.items():
        if match := re.search(rf"^[ \t]*#[# \t]*(def|class)\s+{name}\s*[(:]", source, re.MULTILINE):
            spot = (file, source.count("\n", 0, match.start()) + 1)
            return Rejected(f"`{name}` is only in a comment, or in a text cell that was saved as one", spot)
    defined = {
        s.name.lower(): s.name for _, s in loader.program.statements if isinstance(s, ast.FunctionDef | ast.ClassDef)
    }
    if near := nearest(name.lower(), defined):
        return Rejected(
            f"there is no `{name}`; the nearest name is `{defined[near]}`", place_of(loader.program, defined[near])
        )
    if defined:
        return Rejected(f"there is no `{name}`; the file defines {', '.join(defined.values())[:300]}")
    return Rejected(f"there is no `{name}`")
