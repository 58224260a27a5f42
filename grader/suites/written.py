"""The suite of a written answer, which has a question and no tests."""

from grader.records.suite import Instructions, Limits, Suite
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
        unmarked_points=problem.points or 0,
    )
