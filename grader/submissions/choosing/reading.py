"""What one of a student's files has under a function's name. The file is parsed, and never run."""

import ast
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, auto
from importlib.machinery import PathFinder

from grader.records.suite import Instructions
from grader.source import definitions, parsing, sameness
from grader.submissions.choosing.work import Code
from grader.system.launch import libraries

# This parsing has no sandbox and no time limit, so a larger or deeper file is searched as text instead.
MAX_PARSED_CHARACTERS = 300_000
MAX_OPERATORS = 20_000
MAX_REPAIRS = 30
# What the compiler raises for a tree that is too deep, or a number that is too long.
_TOO_COMPLEX = (RecursionError, MemoryError, ValueError)
_OPERATOR = re.compile(r"[-+*/%@&|^<>.(\[]")
_DATA_MAKERS = {"sum", "len", "int", "float", "str", "list", "dict", "set", "tuple", "min", "max", "round", "input"}
_MAY_BE_CALLABLE = ast.Lambda | ast.Name | ast.Attribute | ast.Call | ast.Subscript | ast.IfExp | ast.BoolOp

# What Python thinks of a student's escapes and comparisons is not for the instructor's terminal.
warnings.filterwarnings("ignore", module=r"<\w+>$")


def is_too_large(text: str) -> bool:
    """Whether code is past what may be parsed outside the sandbox."""
    return len(text) > MAX_PARSED_CHARACTERS or len(_OPERATOR.findall(text)) > MAX_OPERATORS


class Holding(Enum):
    """What a file has under a name."""

    SOLUTION = auto()
    # The starter's function, or one with an empty body.
    STARTER = auto()
    # It is imported from another of the student's files, as in a test.
    BORROWED = auto()
    # Something that is surely not a function, or a definition that is commented out or inside another.
    TRACE = auto()
    NOTHING = auto()


class Reading:
    """One file. `own_modules` are the names of all the student's files and folders."""

    def __init__(self, name: str, code: Code, own_modules: set[str]) -> None:
        self.code, self.own_modules = code, own_modules
        self.statements: list[ast.stmt] = []
        self.unparsed = code.text
        if is_too_large(code.text):
            return
        with suppress(parsing.Unparsable):
            program = parsing.parse_file(name, code.data, code.cells, repairs=MAX_REPAIRS)
            self.statements = [statement for _, statement in program.statements]
            self.unparsed = "\n".join(program.broken_cells)

    def holding(self, function: str, instructions: Instructions) -> Holding:
        """The best that the file has under the name."""
        found = {self._held_by(node, function) for node in _top_level(self.statements)}
        if instructions.subject == "variable" and Holding.TRACE in found:  # here data is what is wanted
            found.add(Holding.SOLUTION)
        if Holding.SOLUTION in found and not self._is_untouched(function, instructions):
            return Holding.SOLUTION
        if re.search(rf"^((async +)?def|class)\s+{function}\b|^{function}\s*(:.*)?=", self.unparsed, re.MULTILINE):
            return Holding.SOLUTION
        if Holding.SOLUTION in found:
            return Holding.STARTER
        if Holding.BORROWED in found:
            return Holding.BORROWED
        mentioned = re.search(rf"^[ \t#]*(def|class)\s+{function}\b|^from\s.*\b{function}\b", self.code.text, re.M)
        is_in_prose = re.search(rf"\b(def|class)\s+{function}\s*[(:]", self.code.prose)
        return Holding.TRACE if mentioned or is_in_prose or Holding.TRACE in found else Holding.NOTHING

    def essence(self, functions: list[str]) -> tuple[str, ...]:
        """Equal for two files that hold the same solution."""
        with suppress(*_TOO_COMPLEX):
            if any(functions[0] in definitions.bound_names(statement) for statement in self.statements):
                return sameness.essence(self.statements, functions)
        return tuple(line.rstrip() for line in self.code.text.split("\n") if line.strip()[:1] not in ("", "#"))

    def _held_by(self, node: ast.AST, function: str) -> Holding:
        match node:
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
                return Holding.SOLUTION if name == function else Holding.NOTHING
            case ast.ImportFrom(module=module, names=aliases, level=level):
                for alias in aliases:
                    if (alias.asname or alias.name) == function:
                        is_borrowed = alias.name == function and (level or not self._is_library(module or ""))
                        return Holding.BORROWED if is_borrowed else Holding.SOLUTION
            case ast.Assign(targets=targets, value=value):
                return self._assigned(targets, value, function)
            case ast.AnnAssign(target=target, value=ast.expr() as value) | ast.NamedExpr(target=target, value=value):
                return self._assigned([target], value, function)
        return Holding.NOTHING

    def _assigned(self, targets: list[ast.expr], value: ast.expr, function: str) -> Holding:
        for target in targets:
            if isinstance(target, ast.Name) and target.id == function:
                return self._value(value, function)
            if any(getattr(part, "id", "") == function for part in getattr(target, "elts", [])):
                pairs = zip(vars(target)["elts"], getattr(value, "elts", []))
                return self._value(next((v for t, v in pairs if getattr(t, "id", "") == function), value), function)
        return Holding.NOTHING

    def _value(self, value: ast.expr, function: str) -> Holding:
        match value:
            case ast.Attribute(value=ast.Name(id=owner), attr=name) if name == function:
                return Holding.SOLUTION if self._is_instance_or_library(owner) else Holding.BORROWED
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in (function, *_DATA_MAKERS):
                return Holding.TRACE
        return Holding.SOLUTION if isinstance(value, _MAY_BE_CALLABLE) else Holding.TRACE

    def _is_instance_or_library(self, owner: str) -> bool:
        """Whether a name is anything but an imported module of the student's."""
        for node in _top_level(self.statements):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    if (alias.asname or alias.name) == owner:
                        is_module = isinstance(node, ast.Import) or alias.name in self.own_modules
                        return not is_module or self._is_library(alias.name)
        return True

    def _is_library(self, dotted: str) -> bool:
        top = dotted.partition(".")[0]
        return top not in self.own_modules and (
            top in sys.stdlib_module_names or bool(PathFinder.find_spec(top, libraries()))
        )

    def _is_untouched(self, function: str, instructions: Instructions) -> bool:
        held = [node for node in _top_level(self.statements) if self._held_by(node, function) is not Holding.NOTHING]
        try:
            return all(map(_is_empty, held)) or sameness.has_starter_functions(self.statements, instructions)
        except _TOO_COMPLEX:
            return False


def _top_level(statements: list[ast.stmt]) -> Iterator[ast.AST]:
    """What runs when the file is imported, within `if` and `try` too."""
    waiting: list[ast.AST] = list(statements)
    while waiting:
        node = waiting.pop()
        yield node
        if isinstance(node, ast.If) and definitions.is_main_guard(node):
            waiting += node.orelse
        elif not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            waiting += [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr)]


def _is_empty(node: ast.AST) -> bool:
    """A definition that only passes, returns None or raises NotImplementedError."""
    if not isinstance(node, ast.FunctionDef | ast.ClassDef) or node.decorator_list or getattr(node, "bases", None):
        return False
    for statement in node.body:
        match statement:
            case ast.Raise(exc=ast.Name(id="NotImplementedError") | ast.Call(func=ast.Name(id="NotImplementedError"))):
                return True
            case ast.Return(value=None | ast.Constant(value=None)):
                return True
        if not sameness.does_nothing(statement) and not (isinstance(node, ast.ClassDef) and _is_empty(statement)):
            return False
    return True
