"""The process that runs the instructor's code and drafts the spec."""

import ast
import os
import sys
import warnings
from pathlib import Path

from msgspec import msgpack

from grader.authoring.drafting.answers import add_answers
from grader.authoring.drafting.classes import ClassDrafter
from grader.authoring.drafting.client import SECONDS, Reply, Request
from grader.authoring.drafting.draft import Draft
from grader.authoring.drafting.examples import Recorder
from grader.authoring.drafting.functions import add_function
from grader.authoring.drafting.refining import THOROUGH, Refiner
from grader.authoring.drafting.running import Runner
from grader.authoring.drafting.solution import Solution
from grader.authoring.drafting.trying import Trier
from grader.errors import GradeError
from grader.reference.checker import ended_if_stuck
from grader.reference.workspace import Workspace
from grader.source import definitions
from grader.values import clean


def drafted(solution: Solution, reference: str, scratch: Path) -> Draft:
    """`reference` is the solution's path as the spec is to have it."""
    recorder = Recorder(solution)
    runner, draft = Runner(solution, recorder.load()), _heading(solution, reference)
    if solution.is_class:
        examples = ClassDrafter(runner, recorder.examples).add_to(draft)
    else:
        examples = add_function(draft, runner, recorder.examples)
    trier = Trier(runner, scratch)
    draft = Refiner(trier, examples).refined(draft)
    if trial := trier.trial(draft, THOROUGH):
        add_answers(draft, solution, trial)
    return draft


def _heading(solution: Solution, reference: str) -> Draft:
    title = solution.name if solution.is_class else solution.name.replace("_", " ").capitalize()
    spec = {"title": title, "statement": solution.docstring}
    if solution.has(r"\bnp\.") and not solution.is_class:
        spec["starter"] = f"import numpy as np\n\n\n{definitions.outline(solution.tree, [solution.name])}"
    subject = "class" if solution.is_class else "function"
    return Draft({**spec, "reference": reference, subject: solution.name, "dimensions": {}})


def _reply(request: Request) -> Reply:
    path = Path(request.solution)
    try:
        solution = Solution(path, request.name)
        workspace = Workspace(request.scratch, str(path.parent))
        workspace.start_afresh({})
        constants = (node.value for node in ast.walk(solution.tree) if isinstance(node, ast.Constant))
        workspace.expect(value for value in constants if isinstance(value, str))
        sys.dont_write_bytecode = True
        sys.path.append(str(path.parent))
        return Reply(text=drafted(solution, request.reference, Path(request.scratch)).text())
    except GradeError as error:
        return Reply(error=clean(str(error)))
    except Exception as error:
        return Reply(error=clean(f"could not work from it: {type(error).__name__}: {error}"))


def main() -> None:
    request = msgpack.decode(sys.stdin.buffer.read(), type=Request)
    warnings.simplefilter("ignore")
    with open(os.dup(1), "wb") as replies:
        nothing = os.open(os.devnull, os.O_RDWR)
        for descriptor in range(3):  # the solution may print, or ask for input
            os.dup2(nothing, descriptor)
        with ended_if_stuck(SECONDS / 3, nothing):
            replies.write(msgpack.encode(_reply(request)))
    os._exit(0)  # without waiting for any thread that the solution has started
