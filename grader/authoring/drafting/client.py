"""Has a draft made in a process of its own, since that runs the instructor's code."""

import os
import subprocess
from pathlib import Path

from msgspec import Struct, msgpack

from grader.errors import GradeError
from grader.system import folders
from grader.system.launch import launch
from grader.system.processes import kill_with_children

# After this long, the process ends itself.
SECONDS = 60


class Request(Struct, frozen=True):
    solution: str
    name: str
    # The solution's path as the spec is to have it.
    reference: str
    scratch: str


class Reply(Struct, frozen=True):
    text: str = ""
    error: str = ""


def draft_for(solution: Path, name: str, reference: str) -> str:
    """The text of a spec for the function or class of that name."""
    scratch, pipe = folders.unused_temporary_path(), subprocess.PIPE
    os.mkdir(scratch, 0o700)
    request = Request(os.path.abspath(solution), name, reference, scratch)
    with launch(
        "grader.authoring.drafting.drafter", environment={"TMPDIR": scratch}, stdin=pipe, stdout=pipe
    ) as process:
        try:
            data, _ = process.communicate(msgpack.encode(request))
        finally:
            kill_with_children(process.pid)
            folders.remove(scratch)
    if not data:
        raise GradeError(f"{solution} ended Python, or was still running after {SECONDS} s; no spec was written")
    reply = msgpack.decode(data, type=Reply)
    if reply.error:
        raise GradeError(f"{solution}: {reply.error}")
    return reply.text
