"""Puts probes in a loaded submission for as long as the aimed search lasts, without running its top level again."""

import ast
import builtins
import gc
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib.machinery import SourceFileLoader
from types import CodeType, FunctionType
from typing import Any

from grader.calling.base import as_answer
from grader.inputs.randomness import SearchRandomness
from grader.sandbox.messages import Explore
from grader.sandbox.worker.loader import Loader
from grader.search.aimed import AimedSearch, Propose
from grader.search.cost import library_cost
from grader.search.probes import Probes
from grader.search.recorder import TooLong
from grader.search.variation import SearchSpace, Variation
from grader.source.clues import Clues, clues
from grader.source.rewriting import RUNTIME
from grader.values import pack_answer
from grader.values.arrays import unpack_arguments

# Which code object is which: its file, name and first line.
CodeKey = tuple[str, str, int]


def explore(request: Explore, function: Callable[..., Any], loader: Loader, propose: Propose) -> None:
    statements, probes = _statements_in_use(loader), Probes(with_measures=False)
    own = clues([statement for _, statement in statements], every_number=True)
    probes.learn_constants([statement for _, statement in statements])
    probed = [(file, probes.visit(statement)) for file, statement in statements]
    if all(site.kind == "measure" for site in probes.sites):
        return
    space: SearchSpace = pickle.loads(request.space)
    found = Clues(own.thresholds, space.letters, own.words)
    variation = Variation(space.signature, found, SearchRandomness(request.label), space.fixed)
    run = partial(_run, function, loader.job.instructions.max_values)
    search = AimedSearch(probes, variation, run, propose, request.decimals)
    files = {file for file, _ in statements}
    search.library_cost = library_cost(lambda: run(request.inputs[0]), files.__contains__)
    reimported = [pair for pair in probed if loader.job.instructions.program and pair[0].startswith(loader.home)]
    with _swapped(_compiled(probed), probes), _imported_as(reimported, probes):
        search.search(request.inputs)


def _run(function: Callable[..., Any], max_values: int, packed: bytes) -> tuple[bytes, bool]:
    try:
        return pack_answer(function(*unpack_arguments(packed)), max_values=max_values), False
    except TooLong:
        raise
    except BaseException as error:
        return pack_answer(as_answer(error)), True


def _statements_in_use(loader: Loader) -> list[tuple[str, ast.stmt]]:
    """What the function needs of the main file, and all of the student's other modules, each with its code's file."""
    needed = loader.script.needed_steps().values()
    statements = [(step.file, step.statement) for step in needed if not step.is_given]
    for name, data in loader.submission.files.items():
        if name.endswith(".py") and name != loader.submission.main:
            with suppress(SyntaxError, ValueError):
                statements += [(loader.home + name, statement) for statement in ast.parse(data).body]
    return statements


def _compiled(statements: list[tuple[str, Any]]) -> dict[CodeKey, CodeType | None]:
    """The code of each function in them; None where two cannot be told apart."""
    found: dict[CodeKey, CodeType | None] = {}

    def collect(code: CodeType) -> None:
        for inner in code.co_consts:
            if isinstance(inner, CodeType):
                found[_key(inner)] = None if _key(inner) in found else inner
                collect(inner)

    for file, statement in statements:
        module = ast.fix_missing_locations(ast.Module(statement if isinstance(statement, list) else [statement], []))
        with suppress(SyntaxError):
            collect(compile(module, file, "exec", dont_inherit=True))
    return found


def _key(code: CodeType) -> CodeKey:
    return code.co_filename, code.co_name, code.co_firstlineno


@contextmanager
def _swapped(probed: dict[CodeKey, CodeType | None], probes: Probes) -> Iterator[None]:
    functions = [each for each in gc.get_objects() if type(each) is FunctionType and probed.get(_key(each.__code__))]
    originals = [function.__code__ for function in functions]
    for function in functions:
        function.__globals__[RUNTIME] = probes.recorder
        with suppress(ValueError):  # it closes over other variables, and so is not the function that it seemed
            function.__code__ = probed[_key(function.__code__)] or function.__code__
    try:
        yield
    finally:
        probes.recorder.begin(float("inf"))
        for function, original in zip(functions, originals):
            function.__code__ = original


@contextmanager
def _imported_as(probed: list[tuple[str, Any]], probes: Probes) -> Iterator[None]:
    """A program imports its modules again on each run, so there the probes go in as a module is loaded."""
    bodies: dict[str, list[ast.stmt]] = {}
    for file, statement in probed:
        bodies.setdefault(file, []).extend(statement if isinstance(statement, list) else [statement])
    codes, get_code = {}, SourceFileLoader.get_code
    for file, body in bodies.items():
        with suppress(SyntaxError):
            codes[file] = compile(ast.fix_missing_locations(ast.Module(body, [])), file, "exec", dont_inherit=True)

    def probed_code(loader: Any, name: str) -> CodeType | None:
        return codes.get(loader.path) or get_code(loader, name)

    vars(builtins)[RUNTIME] = probes.recorder
    SourceFileLoader.get_code = probed_code  # type: ignore[method-assign,assignment]
    try:
        yield
    finally:
        del SourceFileLoader.get_code  # its base class has the real one
