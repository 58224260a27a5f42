"""Who handed in what: files, folders and LMS downloads as one entry for each student."""

import os
import re
import stat
from pathlib import Path

from msgspec import Struct

from grader.errors import GradeError
from grader.submissions.listing import File, Listing, as_text, list_folder, list_zip, of_file

_CANVAS = re.compile(
    r"(?:(?:late_)?anon_(?P<anonymous>[a-z0-9]+)|(?P<name>\w*?)(?:_late)?_(?P<id>\d+))"
    r"_(?:(?P<attachment>\d{3,})_(?P<file>.+)|(?P<text>(?:text|link)\.html))",
    re.IGNORECASE,
)
_CANVAS_REPEAT = re.compile(r"-(\d|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")
_MOODLE = re.compile(r"(?P<name>[^/]+?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_?/|_|$)(?P<file>.*)")
# Some releases leave out the plugin's name, and a folder is then known by the space in the person's.
_MOODLE_SHORT = re.compile(r"(?P<name>[^/_]+ [^/_]+|Participant)_(?P<id>\d+)_?/(?P<file>.*)")
_GRADESCOPE = "submission_metadata.yml"
# What lies in a class folder and is nobody's work. Any other file gets a row, so that no one is lost.
_NOT_WORK = (".md", ".csv", ".tsv", ".xlsx", ".json", ".xml", ".yml", ".yaml", ".toml", ".cfg", ".ini", ".log", ".sh")
_NOT_STUDENTS = ("readme", "requirements", "license", "makefile", "__init__")


class Entry(Struct):
    """All that one student handed in. `lone` files are graded without their neighbours."""

    student: str
    student_id: str
    path: str
    files: Listing
    lone: bool = False
    # A file that was named on the command line is code, whatever it is called.
    named: bool = False
    # Where to tell a person to find each file, if not at `path`/name.
    shown: dict[str, str] = {}

    def where(self, name: str) -> str:
        return self.shown.get(name) or os.path.normpath(os.path.join(self.path, name))


def read_roster(paths: list[Path], *, one_student: bool) -> list[Entry]:
    entries = []
    for path in dict.fromkeys(paths):
        if not path.exists():
            raise GradeError(f"there is no submission at {path}")
        shown, real = as_text(path), os.path.realpath(path)
        if not path.is_dir() and path.suffix.lower() != ".zip":
            details = os.stat(real)
            if not stat.S_ISREG(details.st_mode):
                raise GradeError(f"{path} is not an ordinary file")
            name = as_text(path.name)
            entries.append(
                Entry(as_text(path.stem), "", shown, {name: of_file(real, details.st_size)}, True, True, {name: shown})
            )
            continue
        listing = list_folder(path) if path.is_dir() else list_zip(real, shown, real)
        if one_student:
            student = os.path.basename(os.path.abspath(path)) if path.is_dir() else path.stem
            entries.append(Entry(as_text(student), "", shown, listing))
        elif found := _students(shown, listing, zipped=not path.is_dir()):
            entries += found
        else:
            raise GradeError(f"{path} holds no submissions")
    return entries


def _inside(listing: Listing, folder: str) -> Listing:
    return {
        name.removeprefix(folder): file for name, file in listing.items() if name.startswith(folder) and name != folder
    }


def _students(path: str, listing: Listing, *, zipped: bool) -> list[Entry]:
    tops = {name.partition("/")[0] for name in listing}
    if _GRADESCOPE in listing:
        return _gradescope(path, listing)
    if len(tops) == 1 and all("/" in name for name in listing) and not any(map(_MOODLE.fullmatch, listing)):
        folder = tops.pop() + "/"
        exported = any(name.endswith(f"/{_GRADESCOPE}") for name in listing)
        if zipped or exported:  # zipping a folder, as Gradescope does, wraps it
            return _students(os.path.join(path, folder), _inside(listing, folder), zipped=False)
    # Canvas numbers each file. Names that share the number, as in hw_1_2024_alice.py, are not its work.
    numbers = [match["attachment"] for match in map(_CANVAS.fullmatch, listing) if match and match["attachment"]]
    from_canvas = len(numbers) < 2 or len(set(numbers)) > 1
    entries: dict[tuple[str, str], Entry] = {}
    for name, file in listing.items():
        if found := _owner(name, os.path.join(path, name.partition("/")[0]), from_canvas=from_canvas):
            entry, own = found
            first = entries.setdefault((entry.student_id, "" if entry.student_id else entry.student), entry)
            first.lone &= entry.lone
            if own:
                own = own if own not in first.files else name.replace("/", "_")
                first.files[own], first.shown[own] = file, os.path.join(path, name)
    return list(entries.values())


def _owner(name: str, path: str, *, from_canvas: bool) -> tuple[Entry, str] | None:
    """Whose a file in a class is, and what they called it."""
    top, slash, rest = name.partition("/")
    stem, suffix = os.path.splitext(top)
    if moodle := _MOODLE.fullmatch(name) or _MOODLE_SHORT.fullmatch(name):
        return Entry(moodle["name"], moodle["id"], path, {}), moodle["file"]
    if slash:
        return Entry(top, "", path, {}), rest
    if from_canvas and (canvas := _CANVAS.fullmatch(name)):
        student = f"anon_{canvas['anonymous']}" if canvas["anonymous"] else canvas["name"] or canvas["id"]
        return Entry(student, canvas["id"] or "", path, {}), _CANVAS_REPEAT.sub("", canvas["file"] or canvas["text"])
    if suffix.lower() in _NOT_WORK or stem.lower() in _NOT_STUDENTS:
        return None
    return Entry(stem, "", path, {}, lone=suffix.lower() != ".zip"), name


def _gradescope(path: str, listing: Listing) -> list[Entry]:
    """Each member of a group gets a row of their own."""
    import yaml

    folders: dict[str, dict[str, File]] = {}
    for name, file in listing.items():
        top, slash, rest = name.partition("/")
        if slash:
            folders.setdefault(top, {}).update({rest: file} if rest else {})
    try:
        # The base loader reads every value as text, so an id keeps its leading zeros.
        metadata = yaml.load(listing[_GRADESCOPE].read(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        people = {folder: details[":submitters"] for folder, details in metadata.items()}
        return [
            Entry(
                person.get(":name") or folder,
                person.get(":sid") or person.get(":email") or "",
                os.path.join(path, folder),
                folders.get(folder, {}),
            )
            for folder in {**people, **folders}
            for person in people.get(folder) or [{}]
        ]
    except (yaml.YAMLError, AttributeError, LookupError, TypeError) as error:
        raise GradeError(f"{os.path.join(path, _GRADESCOPE)} is not as Gradescope writes it: {error}") from None
