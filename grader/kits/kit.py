"""`grade kit`: the files for students, Gradescope or Classroom 50, written without overwriting anyone's work."""

import hashlib
import json
import os
import re
from pathlib import Path

import msgspec

from grader import exercise, suite
from grader.api import load_course
from grader.authoring.show import handout
from grader.errors import GradeError
from grader.exercise import KIT_FOLDER, KIT_SUFFIX, Exercise
from grader.files import write_whole
from grader.kits.wheel import own_wheel, zipped
from grader.reports import terminal
from grader.spec.reader import read_spec

TEMPLATES = Path(__file__).with_name("templates")
# The hash of each file as we wrote it. One that still has its hash is ours to replace.
MANIFEST = ".grade-kit.json"
Files = dict[str, bytes]


def make_kit(specs: list[str], *, out: str, platform: str, seed: int) -> None:
    folder, public = Path(out), platform != "gradescope"
    course = load_course(exercise.find_specs(*specs), seed, practice=public)
    for each in course:
        _refuse_if_unfit(each, folder, public=public)
    if platform == "gradescope":
        folder, name = (folder.parent, folder.name) if folder.suffix == ".zip" else (folder, "autograder.zip")
        files, advice = (
            {name: zipped(_gradescope(course, seed))},
            f"Upload {folder / name}. It holds the references, so keep it from students.",
        )
    elif platform == "classroom50":
        files = _checks(course) | {"autograder.py": _template("autograder.py.txt")}
        advice = "Copy its files to CLASSROOM/autograders/ASSIGNMENT/. They are served publicly, and hold no reference."
    else:
        files, advice = (
            _checks(course) | _for_students(course),
            "Commit it as a template repository. It holds no reference and no hidden case.",
        )
    kept = _write(folder, files)
    remarks = [f"Kept {folder / name}, which is someone's own work; delete it to get a new one." for name in kept]
    remarks += [
        f"{each.suite.id} has {len(each.suite.generated)} practice inputs, since your own run uses the rest."
        for each in course
        if public and len(each.suite.generated) < 20
    ]
    terminal.display(list(map(terminal.prose, [f"Wrote {folder}. {advice}", *remarks])))


def _refuse_if_unfit(each: Exercise, folder: Path, *, public: bool) -> None:
    if each.spec is None:
        raise GradeError("a kit is made from specs, not from another kit")
    if not public:
        if os.path.isabs(read_spec(each.spec).problem.reference):
            raise GradeError(
                f"{each.spec} names its reference by a full path, which will not exist there; make it relative"
            )
        return
    if each.suite.has_checker:
        raise GradeError(
            f"{each.spec} cannot go in a kit: its checker is part of the reference, and would show students how to "
            "solve it. Instead of a checker, use a driver that puts answers in a standard form, such as sorted."
        )
    if not each.suite.visible:
        raise GradeError(f"{each.spec} cannot go in a kit: it has no public case and no input to spare")
    for path in each.secrets:
        if Path(path).is_relative_to(os.path.realpath(folder)):
            raise GradeError(f"{folder} holds {path}, which students must not get; give --out a folder of its own")


def _template(name: str) -> bytes:
    return (TEMPLATES / name).read_bytes().replace(b"\r\n", b"\n")


def _stems(course: list[Exercise]) -> dict[str, Exercise]:
    stems = {re.sub(r"[^\w-]+", "_", each.suite.id): each for each in course}
    if len({stem.casefold() for stem in stems}) < len(course):
        raise GradeError("two problems have ids that give the same file name; make them differ by a letter or digit")
    return stems


def _checks(course: list[Exercise]) -> Files:
    name, wheel = own_wheel()
    files = {f"{KIT_FOLDER}/{stem}{KIT_SUFFIX}": suite.dumps(each.suite) for stem, each in _stems(course).items()}
    return files | {f"{KIT_FOLDER}/{name}": wheel, "check.py": _template("check.py")}


def _for_students(course: list[Exercise]) -> Files:
    files, rows = {}, []
    for stem, each in _stems(course).items():
        files[f"problem_{stem}.md"] = handout(each.suite, with_starter=False).encode()
        files[f"problem_{stem}.py"] = each.suite.brief.starter.encode()
        title = re.sub(r"[][|]", r"\\\g<0>", " ".join(each.suite.title.split()))
        rows.append(f"| [{title}](problem_{stem}.md) | `problem_{stem}.py` |")
    return files | {
        "README.md": _template("README.md").replace(b"PROBLEMS", "\n".join(rows).encode()),
        ".github/workflows/grade.yml": _template("github.yml"),
        ".gitlab-ci.yml": _template("gitlab.yml"),
        ".gitignore": b".grade-env/\n__pycache__/\n",
        ".gitattributes": f"{KIT_FOLDER}/** binary\n".encode(),
    }


def _gradescope(course: list[Exercise], seed: int) -> Files:
    specs, sources = exercise.portable(course)
    name, wheel = own_wheel()
    files = {script: _template(script) for script in ("setup.sh", "run_autograder")}
    files |= {name: wheel, "course.json": json.dumps({"specs": specs, "seed": seed}).encode()}
    return files | {f"course/{path}": data for path, data in sources.items()}


def _write(folder: Path, files: Files) -> list[str]:
    """Gives the names of the files that were left as someone else had them."""
    manifest = folder / MANIFEST
    try:
        earlier = msgspec.json.decode(manifest.read_bytes(), type=dict[str, str])
    except (FileNotFoundError, msgspec.MsgspecError):
        earlier = {}
    hashes = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    kept = []
    # Checks and wheels from before would still be used, so those that this kit lacks go.
    stale = [path.relative_to(folder).as_posix() for path in (folder / KIT_FOLDER).glob("*") if path.is_file()]
    for name in dict.fromkeys([*files, *(name for name in stale if name in earlier)]):
        path = folder / name
        present = hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else None
        if path.is_symlink() or present not in (None, earlier.get(name), hashes.get(name)):
            kept.append(name)
        elif name in files:
            write_whole(path, files[name])
        else:
            path.unlink()
    write_whole(manifest, json.dumps(earlier | hashes, indent=1).encode() + b"\n")
    return kept
