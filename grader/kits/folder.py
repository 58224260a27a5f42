"""Writes a kit's folder: our own files are replaced or removed, and everyone else's are left."""

import hashlib
import json
import os
import zipfile
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.system.files import write_whole

# The hash of each file as we wrote it. One that still has its hash is ours to replace.
MANIFEST = ".grade-kit.json"
Files = dict[str, bytes]


class Changes(Struct):
    """By name: someone's files in the place of ours, edited ones that the kit has no more, and ones that went."""

    kept: list[str] = []
    stale: list[str] = []
    removed: list[str] = []


def write_kit(folder: Path, files: Files, *, is_whole: bool) -> Changes:
    """With `is_whole`, the files are all that the kit has now, and those that we wrote before go."""
    hashes, changes = written_before(folder), Changes()
    for name, data in files.items():
        path = folder / name
        if os.path.lexists(path) and _hash_at(folder, name) not in (hashes.get(name), _hash(data)):
            changes.kept.append(name)
        else:
            write_whole(path, data)
            hashes[name] = _hash(data)
    for name in [name for name in hashes if is_whole and name not in files]:
        if _hash_at(folder, name) == hashes[name]:
            (folder / name).unlink()
            changes.removed.append(name)
        if os.path.lexists(folder / name):
            changes.stale.append(name)
        else:
            del hashes[name]
    write_whole(folder / MANIFEST, json.dumps(hashes, indent=1).encode() + b"\n")
    return changes


def written_before(folder: Path) -> dict[str, str]:
    """The hash of each file that we wrote in the folder."""
    try:
        return msgspec.json.decode((folder / MANIFEST).read_bytes(), type=dict[str, str])
    except (FileNotFoundError, msgspec.MsgspecError):
        return {}


def other_files(folder: Path, ours: set[str]) -> list[Path]:
    """All else that a commit of the folder would hold."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - {".git", ".grade-env", "__pycache__"})
        found += [Path(parent, name) for name in sorted(names)]
    return [path for path in found if path.relative_to(folder).as_posix() not in {*ours, MANIFEST}]


def holds_a_secret(path: Path, secrets: list[str]) -> bool:
    """Whether a file is a copy of a spec or reference, or a zip that we made for Gradescope."""
    try:
        if not path.is_file():
            return False
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                return {"course.json", "run_autograder"} <= set(archive.namelist())
        size = path.stat().st_size
        return any(
            0 < size == os.path.getsize(each) and path.read_bytes() == Path(each).read_bytes() for each in secrets
        )
    except (OSError, zipfile.BadZipFile):
        return False


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _hash_at(folder: Path, name: str) -> str:
    """No hash for what cannot be ours: a link, a folder, or a name in the manifest that leads outside."""
    path = folder.resolve() / name
    is_ours = path.is_file() and path.resolve() == path and path.is_relative_to(folder.resolve())
    return _hash(path.read_bytes()) if is_ours else "-"
