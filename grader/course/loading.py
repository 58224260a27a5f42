"""Gets each suite from a kit, the cache or the oracle."""

import os
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path

from msgspec import msgpack

from grader.course.finding import KIT_SUFFIX
from grader.course.ids import in_order, names_of, refuse_shared_ids, selected
from grader.errors import GradeError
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
    likely = [path for path in paths if any(f"{name}.".startswith(f"{path.stem}.") for name in only)]
    if likely and likely != paths:
        course = load_course(likely, seed, jobs=jobs, practice=practice, progress=progress)
        if set(only) <= {name for each in course for name in names_of(each.suite)}:
            return selected(course, only)

    def load_all(problems: list[tuple[Path, str]]) -> list[Exercise]:
        def one(problem: tuple[Path, str], told: Callable[[int], None]) -> Exercise:
            return load(problem[0], seed, told, part=problem[1], practice=practice)

        return map_with_progress(one, problems, jobs or cores(), progress) if problems else []

    # An assignment's first part names the others.
    firsts = load_all([(path, "") for path in paths])
    later = [(each.spec, id_) for each in firsts if each.spec and each.suite.part for id_ in each.suite.part.ids[1:]]
    course = firsts + load_all(later)
    refuse_shared_ids(course, paths + [path for path, _ in later])
    return selected(in_order(course), only)


def load(
    path: Path,
    seed: int,
    progress: Callable[[int], None] = lambda percent: None,
    *,
    part: str = "",
    practice: bool = False,
) -> Exercise:
    """The part with that id, or else the first or only problem. A `practice` suite is one for a kit."""
    if path.suffix == KIT_SUFFIX:
        return Exercise(*suite.loads(path.read_bytes(), name=str(path)), None, {}, [os.path.realpath(path)])
    entry = cache.entry("suites", os.path.abspath(path), seed, part, practice)
    stored = cache.read(entry)
    built = msgpack.decode(stored, type=Built) if stored else None
    if built is None or any(dependency.has_changed() for dependency in built.dependencies):
        with closing(Oracle(path, part)) as oracle:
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
        built.helper,
    )
