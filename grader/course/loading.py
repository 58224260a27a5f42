"""Gets each suite from a kit, the cache or the oracle."""

import os
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path

from msgspec import msgpack

from grader.course.finding import KIT_SUFFIX
from grader.errors import GradeError, suggestion
from grader.oracle.client import Oracle
from grader.oracle.messages import Build, Built
from grader.records import suite
from grader.records.exercise import Exercise
from grader.system import cache
from grader.system.parallel import Progress, cores, map_with_progress


def load_course(
    paths: list[Path],
    seed: int,
    *,
    jobs: int | None = None,
    only: Collection[str] = (),
    practice: bool = False,
    progress: Progress | None = None,
) -> list[Exercise]:
    """Every suite, so that a bad spec is found before anyone is graded. `only` has the ids that are wanted."""
    if not 0 <= seed < 2**63:
        raise GradeError(f"the seed is {seed}; it must be from 0 to 2**63 - 1")
    # An id is usually its file's stem, and then no other problem's suite need be built.
    likely = [path for path in paths if path.stem in only]
    if likely and likely != paths:
        course = load_course(likely, seed, jobs=jobs, practice=practice, progress=progress)
        if {each.suite.id for each in course} == set(only):
            return course
    course = map_with_progress(
        lambda path, told: load(path, seed, told, practice=practice), paths, jobs or cores(), progress
    )
    by_id: dict[str, Path] = {}
    for path, exercise in zip(paths, course):
        if (first := by_id.setdefault(exercise.suite.id, path)) != path:
            raise GradeError(f"{first} and {path} have the same id, {exercise.suite.id}; give one another `id`")
    for wanted in only:
        if wanted not in by_id:
            raise GradeError(f"there is no problem `{wanted}`; {suggestion(wanted, by_id)}")
    return [each for each in course if not only or each.suite.id in only]


def load(
    path: Path, seed: int, progress: Callable[[int], None] = lambda percent: None, *, practice: bool = False
) -> Exercise:
    """A `practice` suite is one for a kit."""
    if path.suffix == KIT_SUFFIX:
        return Exercise(*suite.loads(path.read_bytes(), name=str(path)), None, {}, [os.path.realpath(path)])
    entry = cache.entry("suites", os.path.abspath(path), seed, practice)
    stored = cache.read(entry)
    built = msgpack.decode(stored, type=Built) if stored else None
    if built is None or any(dependency.has_changed() for dependency in built.dependencies):
        with closing(Oracle(path)) as oracle:
            built = oracle.build(Build(seed, practice), progress)
        cache.write(entry, msgpack.encode(built))
    sources = {each.path: each.digest for each in built.dependencies if each.kind == "source"}
    secrets = list(map(os.path.realpath, sources))
    return Exercise(
        *suite.loads(built.suite, name=str(entry)),
        path,
        sources,
        secrets,
        built.dropped,
        built.search_space,
        built.input_modules,
        built.failing_input,
        built.solution_source,
    )
