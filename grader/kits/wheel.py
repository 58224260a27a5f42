"""Packs this very copy of the grader as a wheel, since it is on no package index."""

import base64
import hashlib
import io
import zipfile
from importlib import metadata
from pathlib import Path

from grader import __version__
from grader.errors import GradeError
from grader.system.launch import PACKAGE
from grader.system.requirements import parsed

DISTRIBUTION = "grade_exercises"


def zipped(files: dict[str, bytes]) -> bytes:
    """The same bytes for the same files. A script is marked executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def own_wheel(libraries: list[str], extras: dict[str, str]) -> tuple[str, bytes]:
    """Its name and contents. Whatever installs it installs the course's libraries too, and the `extras` it names."""
    try:
        requirements = metadata.requires(DISTRIBUTION) or []
    except metadata.PackageNotFoundError:
        raise GradeError("a kit carries the installed grader; run `pip install .` in its folder first") from None
    files = {
        f"grader/{path.relative_to(PACKAGE).as_posix()}": path.read_bytes()
        for path in sorted(Path(PACKAGE).rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }
    info = f"{DISTRIBUTION}-{__version__}.dist-info"
    about = ["Metadata-Version: 2.1", f"Name: {DISTRIBUTION}", f"Version: {__version__}", "Requires-Python: >=3.10"]
    about += [f"Requires-Dist: {each}" for each in requirements if "extra ==" not in each]
    about += [f"Requires-Dist: {parsed(each)}" for each in libraries]
    for extra, library in extras.items():
        about += [f"Provides-Extra: {extra}", f"Requires-Dist: {library}; extra == '{extra}'"]
    files[f"{info}/METADATA"] = "\n".join([*about, ""]).encode()
    files[f"{info}/WHEEL"] = b"Wheel-Version: 1.0\nGenerator: grade\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    files[f"{info}/entry_points.txt"] = b"[console_scripts]\ngrade = grader.cli:run\n"
    record = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    return f"{DISTRIBUTION}-{__version__}-py3-none-any.whl", zipped(files)


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
