"""`grade kit`: the files for students, Gradescope or Classroom 50, written without overwriting anyone's work."""

import json
import os
from collections.abc import Collection
from pathlib import Path

from grader.course.finding import KIT_FOLDER, KIT_SUFFIX, find_specs
from grader.course.loading import load_course
from grader.course.portable import portable
from grader.errors import GradeError
from grader.kits import libraries, platform_limits, proof
from grader.kits.checkers import prove_checker
from grader.kits.folder import MANIFEST, Changes, Files, holds_a_secret, other_files, write_kit, written_before
from grader.kits.secrets import Answers, hidden_cases, hidden_values
from grader.kits.students import ARCHIVE, StudentFiles, file_stem
from grader.kits.wheel import own_wheel, zipped
from grader.records import suite
from grader.records.exercise import Exercise
from grader.reports import screen
from grader.spec.reader import read_spec, read_specs

TEMPLATES = Path(__file__).with_name("templates")
_WITHOUT_INPUTS = ("variable", "written")


def make_kit(specs: list[str], *, out: str, platform: str, seed: int) -> None:
    """Writes the kit for a platform in `out`, and says what to do with it."""
    folder, public = Path(out), platform != "gradescope"
    course = load_course(find_specs(*specs), seed, practice=public)
    for each in course:
        _refuse_if_unfit(each, folder, public=public)
    course = list(map(libraries.requiring_its_own, course))
    remarks = _write_public(course, folder, platform) if public else _write_gradescope(course, folder, seed)
    screen.display(list(map(screen.prose, remarks)))


def _write_gradescope(course: list[Exercise], out: Path, seed: int) -> list[str]:
    path = out if out.suffix == ".zip" else out / "autograder.zip"
    files, needed = _gradescope(course, seed)
    if _written(course, path.parent, {path.name: zipped(files)}, is_whole=False).kept:
        raise GradeError(f"{path} is someone's own work, and is left as it is; delete it, or give --out another name")
    remarks = [f"Wrote {path.parent}. Upload {path}. It holds the references, so keep it from students."]
    remarks += platform_limits.for_gradescope(course, has_libraries=bool(needed))
    if others := libraries.left_out(needed):
        remarks.append(f"Students can import {', '.join(others)} here, but there only if you add it to `requires`.")
    if "check.py" in written_before(path.parent):
        remarks.append(f"{path.parent} also holds a kit for students: move {path.name} out before you publish it.")
    return remarks


def _public_files(course: list[Exercise], platform: str) -> tuple[Files, list[str]]:
    """Raises GradeError if any of them gives something away. They come with remarks on the handouts."""
    paths = dict.fromkeys(each.spec for each in course if each.spec)
    specs = {spec.problem.id: spec for path in paths for spec in read_specs(path)}
    solutions = [code for each in course for code in proof.solutions_of(specs[each.suite.id], each.suite.instructions)]
    answers = Answers(hidden_cases([spec.problem for spec in specs.values()]), hidden_values(course))
    files, remarks = _checks(course), list[str]()
    if platform == "classroom50":
        files["autograder.py"] = _template("autograder.py.txt")
    else:
        work = StudentFiles(course, specs, solutions, answers, _template("set_up.py.txt").decode())
        files, remarks, solutions = _for_students(work) | files, work.remarks, work.solutions
        provided = _provided(course, [*files, ARCHIVE] if work.has_notebooks else files)
        files |= provided
        if work.has_notebooks:
            inside = [name for name in files if name in provided or name.startswith(f"{KIT_FOLDER}/")]
            files[ARCHIVE] = zipped({name: files[name] for name in inside})
    for each in course:
        proof.refuse_hidden_tests(specs[each.suite.id], each.suite)
    proof.refuse_leaks(files, solutions, answers)
    return files, remarks


def _write_public(course: list[Exercise], folder: Path, platform: str) -> list[str]:
    files, remarks = _public_files(course, platform)
    if platform == "classroom50":
        platform_limits.refuse_if_over_classroom50(files)
        remarks += platform_limits.for_classroom50(course)
        advice = "Copy its files to CLASSROOM/autograders/ASSIGNMENT/, where they are served publicly."
    else:
        remarks += platform_limits.for_github(files)
        advice = "Commit it as a template repository."
    changes = _written(course, folder, files, is_whole=True)
    others = other_files(folder, files.keys() - changes.kept)
    public = {data for each in course for data in each.suite.instructions.files.values()}
    secrets = [path for each in course for path in each.secrets if not public or Path(path).read_bytes() not in public]
    if leaks := [str(path) for path in others if holds_a_secret(path, secrets)]:
        advice = f"Before students get it, move out what holds a reference or hidden cases: {', '.join(leaks)}."
    elif others:
        advice += " It also has files that grade did not write; see that none of them gives away a solution."
    else:
        advice += " It holds no reference and no hidden case."
    return [
        f"Wrote {folder}. {advice}",
        *remarks,
        *(
            f"Students can read the checker of {each.suite.id}, which is in the kit."
            for each in course
            if each.suite.checker
        ),
        *(f"Removed {folder / name}, which is not part of this kit." for name in changes.removed),
        *(f"Kept {folder / name}, which is someone's own work; delete it to get a new one." for name in changes.kept),
        *(f"Kept {folder / name}, which someone has edited; it is not part of this kit." for name in changes.stale),
        *(
            f"{each.suite.id} has {len(each.suite.generated)} practice inputs, since your own run uses the rest."
            for each in course
            if len(each.suite.generated) < 20 and each.suite.instructions.subject not in _WITHOUT_INPUTS
        ),
    ]


def _written(course: list[Exercise], folder: Path, files: Files, *, is_whole: bool) -> Changes:
    inputs = {path for each in course for path in each.secrets}
    for name in [*files, MANIFEST]:
        if os.path.realpath(folder / name) in inputs:
            raise GradeError(f"the kit is made from {folder / name}, and would replace it; give --out another place")
    return write_kit(folder, files, is_whole=is_whole)


def _refuse_if_unfit(each: Exercise, folder: Path, *, public: bool) -> None:
    if each.spec is None:
        raise GradeError("a kit is made from specs, not from another kit")
    if not public:
        problem = read_spec(each.spec, each.suite.id).problem
        for name in filter(os.path.isabs, [problem.reference, *problem.files, problem.given or ""]):
            raise GradeError(f"{each.spec} names {name} by a full path, which will not exist there; make it relative")
        return
    prove_checker(each)
    if not each.suite.visible and each.suite.instructions.subject not in _WITHOUT_INPUTS:
        raise GradeError(f"{each.spec} cannot go in a kit: it has no public case and no input to spare")
    for path in each.secrets:
        if Path(path).is_relative_to(os.path.realpath(folder)):
            raise GradeError(f"{folder} holds {path}, which students must not get; give --out a folder of its own")


def _template(name: str) -> bytes:
    return (TEMPLATES / name).read_bytes().replace(b"\r\n", b"\n")


def _stems(course: list[Exercise]) -> dict[str, Exercise]:
    stems = {file_stem(each.suite.id): each for each in course}
    if len({stem.casefold() for stem in stems}) < len(course):
        raise GradeError("two problems have ids that give the same file name; make them differ by a letter or digit")
    return stems


def _provided(course: list[Exercise], ours: Collection[str]) -> Files:
    """The course's public files, so that a student's code runs at home as it does here."""
    files: Files = {}
    for each in course:
        for name, data in each.suite.instructions.files.items():
            if name in ours or name.startswith(f"{KIT_FOLDER}/"):
                raise GradeError(f"{each.spec} gives students {name}, and a kit has its own file there; rename yours")
            if files.setdefault(name, data) != data:
                raise GradeError(
                    f"two problems give students different files named {name}; rename the one of {each.spec}"
                )
    return files


def _checks(course: list[Exercise]) -> Files:
    name, wheel = own_wheel(libraries.needed(course, {}), libraries.at_hand())
    files = {f"{KIT_FOLDER}/{stem}{KIT_SUFFIX}": suite.dumps(each.suite) for stem, each in _stems(course).items()}
    return files | {f"{KIT_FOLDER}/{name}": wheel, "check.py": _template("check.py")}


def _for_students(work: StudentFiles) -> Files:
    readme = _template("README.md").replace(b"PROBLEMS", "\n".join(work.rows).encode())
    return work.files | {
        "README.md": readme + _template("README_notebooks.md") if work.has_notebooks else readme,
        ".github/workflows/grade.yml": _template("github.yml"),
        ".gitlab-ci.yml": _template("gitlab.yml"),
        ".gitignore": b".grade-env/\n__pycache__/\n",
        ".gitattributes": f"{KIT_FOLDER}/** binary\n".encode(),
    }


def _gradescope(course: list[Exercise], seed: int) -> tuple[Files, list[str]]:
    """The bundle's files, and the libraries that it installs."""
    specs, sources = portable(course)
    needed = libraries.needed(course, sources)
    name, wheel = own_wheel(needed, {})
    files = {script: _template(script) for script in ("setup.sh", "run_autograder")}
    files |= {name: wheel, "course.json": json.dumps({"specs": specs, "seed": seed}).encode()}
    return files | {f"course/{path}": data for path, data in sources.items()}, needed
