"""A store of bytes in the user's cache folder. It may be missing, damaged or read-only at any time."""

import hashlib
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from sys import version

from grader.system.files import write_whole
from grader.system.launch import PACKAGE, libraries

MAX_BYTES = 2**30
MAX_ENTRIES = 50_000
# Pruning reads the whole folder, so it leaves this share free and is not done again until that has been written.
_SLACK = 1 / 16
# The share of the cache that this process may still write before it prunes.
_room = 0.0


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
    try:
        with open(path, "rb", buffering=0) as file:
            checksum, data = file.read(4), file.read()
    except OSError:
        return None
    if checksum != _checksum(data):
        return None
    with suppress(OSError):
        os.utime(path)  # marks it as used
    return data


def write(path: Path, data: bytes) -> None:
    global _room
    with suppress(OSError):
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(path, _checksum(data) + data, mode=0o600)
    _room -= max(len(data) / MAX_BYTES, 1 / MAX_ENTRIES)
    if _room < 0:
        _room = _SLACK
        _prune()


def _prune() -> None:
    """Removes the least recently used entries. Another run that wanted one just makes it again."""
    size = 0
    for count, (_, entry_size, path) in enumerate(sorted(_entries(), reverse=True)):
        size += entry_size
        if count and max(size / MAX_BYTES, count / MAX_ENTRIES) > 1 - _SLACK:
            with suppress(OSError):
                os.unlink(path)


def _entries() -> Iterator[tuple[int, int, str]]:
    """When each was last used, its size and its path."""
    for folder, _, names in os.walk(cache_folder()):
        for name in names:
            with suppress(OSError):
                status = os.lstat(path := os.path.join(folder, name))
                yield status.st_mtime_ns, status.st_size, path


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data, 1).to_bytes(4, "big")
