"""A store of bytes in the user's cache folder. It may be missing, damaged or read-only at any time."""

import hashlib
import os
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from sys import version

from grader.files import write_whole
from grader.launch import PACKAGE, libraries


def cache_folder() -> Path:
    if os.path.isabs(chosen := os.environ.get("XDG_CACHE_HOME", "")):  # on every system, not only Linux
        return Path(chosen, "grade")
    from platformdirs import user_cache_path

    return user_cache_path("grade", appauthor=False)


@cache
def code_hash() -> str:
    """Of our own source, which tells apart any two copies that could grade differently."""
    digest = hashlib.sha256()
    for folder, folders, names in os.walk(PACKAGE):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(names):
            if name.endswith(".py"):
                with open(os.path.join(folder, name), "rb") as file:
                    digest.update(file.read().replace(b"\r", b""))
    return digest.hexdigest()


@cache
def _installation() -> str:
    # A package's folder of metadata is named after its version, and listing those is quick.
    packages = sorted(name for folder in libraries() for name in os.listdir(folder) if name.endswith("-info"))
    return hashlib.sha256(repr((code_hash(), version, packages)).encode()).hexdigest()


def entry(kind: str, *key: object) -> Path:
    """Where to keep something that depends on the key and on everything that is installed."""
    return cache_folder() / kind / hashlib.sha256(ascii((_installation(), key)).encode()).hexdigest()


def read(path: Path) -> bytes | None:
    with suppress(OSError):
        data = path.read_bytes()
        if data[:4] == _checksum(data[4:]):
            return data[4:]
    return None


def write(path: Path, data: bytes) -> None:
    with suppress(OSError):
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(path, _checksum(data) + data, mode=0o600)


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data, 1).to_bytes(4, "big")
