"""The suite of a written answer, which has a question and no tests."""

from grader.records.suite import Instructions, Limits, Suite
from grader.source.code_files import Unreadable, read_notebook
from grader.source.notebooks.ipynb import cells_of
from grader.source.written_answers import PLACEHOLDER, fingerprint
from grader.spec.reader import Spec


def written_suite(spec: Spec, seed: int, *, practice: bool) -> Suite:
    problem = spec.problem
    return Suite(
        id=problem.id,
        title=problem.title,
        statement=problem.statement,
        instructions=Instructions([], [], "", None, [], Limits(0, 0, 0), 0, subject="written"),
        outputs=[],
        decimals=0,
        seed=seed,
        public=[],
        hidden=[],
        generated=[],
        generated_points=0,
        hints=False,
        traits={},
        mistakes=[],
        has_checker=False,
        practice=practice,
        part=spec.part,
        question=problem.written.strip(),
        known_lines=[] if practice else _known_lines(spec),
        unmarked_points=problem.points or 0,
    )


def _known_lines(spec: Spec) -> list[bytes]:
    """Those of a reference notebook's text cells."""
    if not spec.reference.is_file():
        return []
    data = spec.reference.read_bytes()
    try:
        cells = cells_of(data) if read_notebook(spec.reference.name, data) else []
    except Unreadable as error:
        raise spec.error(str(error), "reference") from None
    lines = [line for kind, text in cells if kind != "code" for line in text.split("\n")]
    return sorted(set(map(fingerprint, [*lines, PLACEHOLDER]))) if lines else []
