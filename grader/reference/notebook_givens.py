"""The code of a reference notebook that its handout may give to students, and that `forbid` must then let be."""

from pathlib import Path

from grader.source import definitions
from grader.source.fingerprints import fingerprint
from grader.source.notebooks.in_place import read_program
from grader.source.reference_lines import is_notebook
from grader.spec.model import as_list
from grader.spec.reader import Spec


def maybe_given(spec: Spec, path: Path) -> list[bytes]:
    """The fingerprint of each statement that makes no graded name."""
    if not spec.problem.forbid or not is_notebook(path):
        return []
    graded = {name for problem in spec.parts or [spec.problem] for name in as_list(problem.function)}
    return [
        fingerprint(statement)
        for _, statement in read_program(path).statements
        if graded.isdisjoint(definitions.bound_names(statement) | definitions.changed_names(statement))
    ]
