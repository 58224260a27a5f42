"""`grade new`: a spec to edit, for an existing solution or for a small example."""

import os
import re
from pathlib import Path

from grader.authoring.drafting.client import draft_for
from grader.authoring.drafting.draft import MARK, comments, flow
from grader.authoring.drafting.solution import Solution
from grader.authoring.variety import variety_of
from grader.course.loading import load
from grader.errors import GradeError
from grader.reports import screen
from grader.spec.reader import read_spec
from grader.system.files import write_new, write_whole

TEMPLATES = Path(__file__).with_name("templates")


def new(path: str | None, *, solution: str | None, function: str | None) -> None:
    if path and path.endswith((".py", ".ipynb")) and not solution:
        path, solution = None, path
    spec = Path(path) if path else Path(solution or "example").with_suffix(".yaml")
    spec = spec if spec.suffix in (".yaml", ".yml") else spec.with_name(spec.name + ".yaml")
    if solution:
        _from_solution(spec, Path(solution), function)
        said = f"Wrote {spec}. Its inputs come from trying {solution}: read them, and the statement."
        if MARK in spec.read_text(encoding="utf-8"):
            said += f" What could not be settled is marked `{MARK}`."
    else:
        reference = spec.with_suffix(".py")
        if reference.exists():
            raise GradeError(f"{reference} already exists; to write a spec for it, add --from {reference}")
        write_new(spec, (TEMPLATES / "example.yaml").read_bytes().replace(b"example.py", flow(reference.name).encode()))
        write_new(reference, (TEMPLATES / "example.py.txt").read_bytes())
        said = f"Wrote {spec} and its reference, {reference}. Edit both to make your own problem."
    screen.display([screen.prose(f"{said}\nThen run `grade check {spec}`")])


def _from_solution(spec: Path, solution: Path, name: str | None) -> None:
    reference = Path(os.path.relpath(solution, spec.parent)).as_posix()
    text = draft_for(solution, Solution(solution, name).name, reference)
    write_new(spec, text.encode())
    if not (fault := _fault(spec)):
        return
    # An example is often on a boundary on purpose, as a mark of exactly 50 is.
    write_whole(spec, _with_exact_examples(text).encode())
    if _fault(spec):
        write_whole(spec, "\n".join([*comments([fault]), text]).encode())
        raise GradeError(f"wrote {spec}, but it needs your edit:\n{fault}")


def _with_exact_examples(text: str) -> str:
    doubt = comments(["an example is on a boundary, where right programs could disagree; keep it only if exact"])
    head, _, cases = text.rpartition("\ncases:\n")
    return "\n".join([head, *doubt, "cases:", re.sub(r"(?m)^  - name: example.*", r"\g<0>\n    exact: true", cases)])


def _fault(spec: Path) -> str:
    """Why no fit suite comes of it, if none does. One that does is kept in the cache, for `grade check`."""
    try:
        generated = load(spec, seed=0).suite.generated
    except GradeError as error:
        return str(error)
    problem = read_spec(spec).problem
    return variety_of(problem, generated).fault if generated and problem.inputs else ""
