"""What each platform allows, and what an instructor must set there."""

import io
import math
import tarfile

from grader.errors import GradeError
from grader.kits.folder import Files
from grader.records.exercise import Exercise
from grader.sandbox.limits import BASE_MEMORY_MB

CLASSROOM50_BYTES, CLASSROOM50_MINUTES = 10 * 2**20, 15
# The platform packs the bundle itself, perhaps less tightly than we do.
_PACKING_MARGIN = 1.02
GITHUB_FILE_BYTES = 100 * 2**20
# Its defaults, which staff can raise.
GRADESCOPE_MB, GRADESCOPE_MINUTES, GRADESCOPE_CORES = 768, 10, 0.5
# Rough: what the grader and its helpers hold, and what large libraries add.
_OUR_MB, _LIBRARIES_MB = 150, 400
_SMALLER = "Lower the largest `dimensions` or `generated: {count: ...}`, or give students smaller `files`."


def refuse_if_over_classroom50(files: Files) -> None:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=6) as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    if (size := packed.tell() * _PACKING_MARGIN) > CLASSROOM50_BYTES:
        largest = max(files, key=lambda name: len(files[name]))
        raise GradeError(
            f"Classroom 50 refuses a bundle of over {CLASSROOM50_BYTES >> 20} MiB, and this one may pack to "
            f"{size / 2**20:.1f} MiB. Its largest file is {largest}. {_SMALLER}"
        )


def for_github(files: Files) -> list[str]:
    return [
        f"GitHub refuses {name}, which is over {GITHUB_FILE_BYTES >> 20} MiB. {_SMALLER}"
        for name, data in files.items()
        if len(data) > GITHUB_FILE_BYTES
    ]


def for_classroom50(course: list[Exercise]) -> list[str]:
    remarks = ["It needs a Linux runner with Python 3.10 or newer, as the default one is."]
    if (minutes := _longest_minutes(course, cores=1)) > CLASSROOM50_MINUTES:
        remarks.append(
            f"Classroom 50 stops a job after {CLASSROOM50_MINUTES} minutes, and a slow submission may take {minutes}. "
            "Lower `limits: {total_seconds: ...}`."
        )
    return remarks


def for_gradescope(course: list[Exercise], *, has_libraries: bool) -> list[str]:
    remarks = ["Choose the base image Ubuntu 22.04, or a later Ubuntu."]
    memory_mb = max(each.suite.instructions.limits.memory_mb for each in course) + BASE_MEMORY_MB + _OUR_MB
    if has_libraries:
        memory_mb += _LIBRARIES_MB
    if memory_mb > GRADESCOPE_MB:
        remarks.append(f"Give its container at least {memory_mb:,} MB; the default is {GRADESCOPE_MB}.")
    if (minutes := _longest_minutes(course, cores=GRADESCOPE_CORES)) > GRADESCOPE_MINUTES:
        remarks.append(
            f"A slow submission may take {minutes} minutes on the default half a CPU, and Gradescope gives 0 after "
            f"{GRADESCOPE_MINUTES}. Raise its timeout or CPU, or lower `limits: {{total_seconds: ...}}`."
        )
    return remarks


def _longest_minutes(course: list[Exercise], *, cores: float) -> int:
    """If every problem takes all of its time, with a minute for our own work."""
    seconds = sum(each.suite.instructions.limits.total_seconds for each in course if not each.suite.question)
    return math.ceil(seconds / cores / 60) + 1
