import os
import threading
from pathlib import Path

from grader.errors import GradeError


def write_whole(path: Path, data: bytes, *, mode: int = 0o666) -> None:
    """Writes the file whole or not at all."""
    if path.exists() and not path.is_file():  # /dev/stdout, or a pipe
        path.write_bytes(data)
        return
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists():
        mode = path.stat().st_mode & 0o777
    draft = path.with_name(f".{os.getpid()}-{threading.get_ident()}.part")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def write_new(path: Path, data: bytes) -> None:
    if os.path.lexists(path):
        raise GradeError(f"{path} already exists, and is left as it is; give another name")
    write_whole(path, data)
