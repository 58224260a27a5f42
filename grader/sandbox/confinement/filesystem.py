"""Limits the files that a worker can reach: by Landlock or, for root without it, as an unprivileged user."""

import os
import struct
import sys
from contextlib import suppress
from functools import cache

from grader.sandbox.confinement import libc

_SYSTEM: tuple[str, ...] = ("/usr/lib", "/usr/lib64", "/usr/local/lib", "/lib", "/lib64", "/usr/share/zoneinfo")
_SYSTEM += ("/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types", "/dev/urandom", "/dev/zero", "/dev/null")
# A worker's list of its own loaded libraries, which scikit-learn reads.
OWN_MAPS = "/proc/self/maps"

_CREATE, _ADD_RULE, _RESTRICT = 444, 445, 446
_WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE, _MAKE, _REFER, _TRUNCATE = (2, 4, 8, 16 | 32, 128 | 256, 1 << 13, 1 << 14)
_NEW_MOUNTS, _READ_ONLY, _REMOUNT, _BIND, _RECURSIVE, _PRIVATE = 0x20000, 1, 32, 4096, 16384, 1 << 18


# What may be read, and what may only be listed.
Readable = tuple[list[str], list[str]]


@cache
def _roots() -> dict[str, str]:
    extra = os.environ.get("LD_LIBRARY_PATH", "").split(":")
    # conda's Python keeps its own time zones.
    own = [os.path.join(sys.base_prefix, folder) for folder in ("lib", "share/zoneinfo")]
    roots = [*sys.path, *own, *_SYSTEM, *filter(os.path.isabs, extra)]
    return {root: os.path.realpath(root) + "/" for root in roots if os.path.exists(root)}


def readable(protected: list[str]) -> Readable:
    """Python's libraries and the system's, less the protected paths, which are real paths.

    Landlock cannot make an exception inside a folder, so a library folder that holds something protected is
    granted entry by entry, without the entry that holds it.
    """
    whole, listed = [], []
    for root, inside in _roots().items():
        holders = {path.removeprefix(inside).partition("/")[0] for path in protected if path.startswith(inside)}
        if not holders:
            whole.append(root)
            continue
        listed.append(root)
        for entry in os.scandir(root):
            target = os.path.realpath(entry)
            exposes = any(f"{path}/".startswith(f"{target}/") for path in protected)
            if entry.name not in (*holders, "__pycache__") and not exposes and os.path.exists(target):
                whole.append(entry.path)
    return whole, listed


def landlock_version() -> int:
    try:
        return libc.call("syscall", _CREATE, None, 0, 1)
    except OSError:
        return 0


def landlock_rules(version: int, readable: Readable, scratch: str) -> int:
    whole, listed = readable
    handled = (1 << {1: 13, 2: 14}.get(version, 15)) - 1
    rules = libc.call("syscall", _CREATE, struct.pack("Q", handled), 8, 0)
    grants = [(path, _READ_FILE | _READ_DIR if os.path.isdir(path) else _READ_FILE) for path in whole]
    grants += [(path, _READ_DIR) for path in listed]
    grants += [("/dev/null", _WRITE_FILE | _TRUNCATE)]
    grants += [(scratch, _READ_FILE | _READ_DIR | _WRITE_FILE | _REMOVE | _MAKE | _REFER | _TRUNCATE)]
    for path, rights in grants:
        _grant(rules, path, rights & handled)
    return rules


def _grant(rules: int, path: str, rights: int) -> None:
    try:
        descriptor = os.open(path, os.O_PATH)
    except (FileNotFoundError, PermissionError):
        return
    libc.call("syscall", _ADD_RULE, rules, 1, struct.pack("=Qi", rights, descriptor), 0)
    os.close(descriptor)


def restrict(rules: int) -> None:
    _grant(rules, OWN_MAPS, _READ_FILE)
    libc.call("syscall", _RESTRICT, rules, 0)
    os.close(rules)


def become_unprivileged(whole: list[str], scratch: str, empty_folder: str) -> None:
    """Where root may mount, the user also gets a root folder that holds only what may be read."""
    user = 60_000 + os.getpid() % 5000  # its own, so that one student cannot open another's scratch folder
    os.chown(scratch, user, user)
    try:
        libc.call("unshare", _NEW_MOUNTS)
        libc.call("mount", None, b"/", None, _RECURSIVE | _PRIVATE, None)
        libc.call("mount", b"none", os.fsencode(empty_folder), b"tmpfs", 0, b"mode=755")
    except OSError:
        pass  # file permissions are then all there is, and the probe tells whether they are enough
    else:
        os.umask(0o022)
        for path in [*sorted(whole), scratch]:
            _bind(path, empty_folder + path, writable=path == scratch)
        with suppress(OSError):  # not every kernel can mount a file of /proc, and few programs need it
            _bind(OWN_MAPS, empty_folder + OWN_MAPS, writable=False)
        os.chroot(empty_folder)
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)


def _bind(source: str, target: str, *, writable: bool) -> None:
    if os.path.lexists(target):
        return  # it came with a folder above it
    os.makedirs(target if os.path.isdir(source) else os.path.dirname(target), exist_ok=True)
    if not os.path.isdir(source):
        os.close(os.open(target, os.O_CREAT))
    libc.call("mount", os.fsencode(source), os.fsencode(target), None, _BIND | _RECURSIVE, None)
    if not writable:
        with suppress(OSError):  # the user owns none of it in any case
            libc.call("mount", None, os.fsencode(target), None, _REMOUNT | _BIND | _READ_ONLY, None)
