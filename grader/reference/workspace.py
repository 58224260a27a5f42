"""The reference's scratch folder, which is a copy of the instructor's files made as each is asked for.

What the reference writes stays in the copy. And since it finds there only what we have copied, we know every file
that its answers depend on, even one that a library opens from C.
"""

import os
import re
import shutil
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import unquote, urlsplit

from grader.system.dependencies import Dependency, Kind
from grader.system.launch import PACKAGE

# What libraries read on their own account, such as time zones and fonts. It is no part of a course.
_SYSTEM = ("/usr", "/lib", "/lib64", "/etc", "/proc", "/sys", "/dev", "/run", "/var/cache", "/System", "/Library")
# The audit events that change a path, with how many of their arguments are such paths.
_CHANGES = {"os.remove": 1, "os.rmdir": 1, "os.mkdir": 1, "os.truncate": 1, "shutil.rmtree": 1, "os.rename": 2}
_FILE_NAME = re.compile(r"[\w./\\-]{1,200}\.[A-Za-z]\w{0,9}")
_state = threading.local()


@contextmanager
def unobserved() -> Iterator[None]:
    """Our own use of files must not be taken for the reference's."""
    before, _state.busy = getattr(_state, "busy", False), True
    try:
        yield
    finally:
        _state.busy = before


def _folder(path: str) -> str:
    return os.path.join(path, "")


class Workspace:
    def __init__(self, scratch: str, home: str) -> None:
        """`home` is the reference's folder."""
        self.dependencies: dict[tuple[str, Kind], Dependency] = {}
        self._scratch, self._home = _folder(scratch), _folder(home)
        self._drive = Path(home).anchor
        self._copies = _folder(os.path.join(scratch, "files"))
        libraries = [*sys.path, PACKAGE, sys.base_prefix, os.path.dirname(sys.executable), *_SYSTEM]
        self._libraries = tuple(_folder(spelling) for path in libraries for spelling in (path, os.path.realpath(path)))
        self._settings = os.path.expanduser(os.path.join("~", "."))
        self._copied: set[str] = set()
        self._generation = 0
        self.has_written = False
        sys.addaudithook(self._heard)
        self._wrap_unaudited_calls()

    def start_afresh(self, provided: dict[str, bytes]) -> None:
        """Moves to a new copy of the reference's folder, with the provided files, for a module to do its set-up in."""
        self._generation += 1
        with unobserved():
            os.makedirs(self.copy_of(self._home))
            os.chdir(self.copy_of(self._home))
            for name, data in provided.items():
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).write_bytes(data)

    def copy_of(self, path: str) -> str:
        with unobserved():
            original = self._original(path) or path
            return os.path.join(self._copies, str(self._generation), os.path.relpath(original, self._drive))

    def is_in_use(self) -> bool:
        """Whether the reference writes files as it runs, or keeps one open. Two copies of it could then race."""
        targets = []
        with unobserved(), suppress(OSError):
            for descriptor in os.listdir("/proc/self/fd"):
                with suppress(OSError):
                    targets.append(os.readlink(f"/proc/self/fd/{descriptor}"))
        return self.has_written or any(target.startswith(self._copies) for target in targets)

    def is_own(self, path: str | None) -> bool:
        """Whether a file is the instructor's, rather than a library's."""
        with unobserved():
            return bool(path and self._original(path))

    def depend_on(self, path: str, kind: Kind) -> None:
        with unobserved():
            if (path, kind) not in self.dependencies:
                self.dependencies[path, kind] = Dependency.on(path, kind)

    def expect(self, texts: Iterable[str]) -> None:
        """Copies each file that is named in these strings, in case it is opened where we cannot see."""
        for text in texts:
            for name in {text, *re.split(r"[\s'\"]+", text)} - {""}:
                self._notice(self._use if _FILE_NAME.fullmatch(name) else self._use_if_file, name)

    def _wrap_unaudited_calls(self) -> None:
        def asks_about(function: Any) -> Any:
            @wraps(function)
            def wrapper(path: Any, *more: Any, **options: Any) -> Any:
                if options.get("dir_fd") is None:
                    self._notice(self._use, path)
                return function(path, *more, **options)

            return wrapper

        def makes_a_path(function: Any) -> Any:
            def wrapper(*parts: Any) -> Any:
                path = function(*parts)
                self._notice(self._use_if_file, path)
                return path

            return wrapper

        def asks_about_path_entry(entry: str) -> Any:
            self._notice(self._use, entry)
            raise ImportError  # which leaves the entry to Python's own hooks

        sys.path_hooks.insert(0, asks_about_path_entry)
        os.stat, os.lstat, os.access = map(asks_about, (os.stat, os.lstat, os.access))
        os.path.join = makes_a_path(os.path.join)
        PurePath.__fspath__ = makes_a_path(PurePath.__fspath__)  # type: ignore[method-assign]

    def _heard(self, event: str, details: tuple[Any, ...]) -> None:
        if event == "open":
            writes = details[2] & (os.O_WRONLY | os.O_RDWR)
            self._notice(self._change if writes else self._use, details[0])
        elif event in ("os.listdir", "os.scandir"):
            importing = "importlib" in sys._getframe(1).f_code.co_filename
            self._notice(self._copy_modules if importing else self._list, details[0] or ".")
        elif event == "sqlite3.connect":
            self._notice(self._use_database, details[0])
        elif event == "os.chdir":
            self._notice(self._use, details[0])
        elif event in _CHANGES:
            count = _CHANGES[event]
            is_within_descriptor = event != "os.truncate" and details[-1] not in (None, -1)
            for path in () if is_within_descriptor else details[:count]:
                self._notice(self._change, path)

    def _notice(self, handle: Callable[[str], None], path: Any) -> None:
        if isinstance(path, str | bytes | os.PathLike) and not getattr(_state, "busy", False):
            with unobserved(), suppress(ValueError):  # a string that cannot be a path
                handle(os.fsdecode(path))

    def _original(self, name: str) -> str | None:
        """The instructor's path that a name stands for; None if it is a library's, or only in the scratch folder."""
        path = os.path.abspath(name)
        if _folder(path).startswith(self._copies):
            return os.path.join(self._drive, *Path(path).relative_to(self._copies).parts[1:])
        if path.endswith(".pyc"):
            folder, file = os.path.split(path)
            path = os.path.join(os.path.dirname(folder), file.partition(".")[0] + ".py")
        nearest_library = max((each for each in self._libraries if _folder(path).startswith(each)), key=len, default="")
        if path.startswith(self._home) and len(self._home) > len(nearest_library):
            return path
        return None if nearest_library or _folder(path).startswith((self._scratch, self._settings)) else path

    def _is_copy(self, name: str) -> bool:
        return _folder(os.path.abspath(name)).startswith(self._copies)

    def _use(self, name: str) -> None:
        if path := self._original(name):
            self.depend_on(path, "source" if os.path.isfile(path) else "presence")
            if self._is_copy(name):
                self._copy(os.path.abspath(name))

    def _use_if_file(self, name: str) -> None:
        path = self._original(name)
        if path and self._is_copy(name) and os.path.isfile(path):
            self._use(name)

    def _use_database(self, name: str) -> None:
        name = unquote(urlsplit(name).path) if name.startswith("file:") else name
        for file in (name, f"{name}-wal"):
            self._use(file)

    def _change(self, name: str) -> None:
        if self._is_copy(name):
            self.has_written = True
            self._use(name)
        elif self._original(name):
            raise PermissionError(f"{name} is outside the reference's scratch folder; write in the current folder")

    def _list(self, name: str) -> None:
        if not (folder := self._original(name)):
            return
        self.depend_on(folder, "names")
        for copy in self._entries(name):
            if os.path.isfile(path := os.path.join(folder, os.path.basename(copy))):
                self.depend_on(path, "file")
            self._copy(copy)

    def _copy_modules(self, name: str) -> None:
        """Reports and students' work come and go beside a reference, so an import depends only on what it opens."""
        for copy in self._entries(name):
            if copy.endswith(".py") or os.path.isdir(self._original(copy) or ""):
                self._copy(copy)
                self._copy(os.path.join(copy, "__init__.py"))

    def _entries(self, name: str) -> list[str]:
        """Where the entries of a folder belong, if it is one of the copy's."""
        folder, copy = self._original(name), os.path.abspath(name)
        if not folder or not self._is_copy(name) or not os.path.isdir(folder):
            return []
        self._copy(copy)
        return [os.path.join(copy, entry) for entry in os.listdir(folder)]

    def _copy(self, copy: str) -> None:
        """Only once, since the reference may then change or remove it."""
        is_there = copy in self._copied or os.path.exists(copy)
        self._copied.add(copy)
        if is_there:
            return
        self._copy(os.path.dirname(copy))
        path = self._original(copy) or ""
        if os.path.isdir(path):
            os.mkdir(copy)
        elif os.path.isfile(path):
            shutil.copy(path, copy)
            os.chmod(copy, os.stat(path).st_mode | 0o600)
