"""Gives a student's imports their own modules, while libraries and the grader still get the real ones.

Each of the student's files is a module of one package, named by its path: hw/queue.py is `_own.hw.queue`. So it takes
no library's place in `sys.modules`, and it is the same module whether it is imported absolutely or relatively.
"""

import builtins
import importlib
import os
import posixpath
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from types import ModuleType
from typing import Any

from grader.source.layout import Layout

PACKAGE = "_own"


def _module_name(path: str) -> str:
    """A dot in a folder's name, as in hw1.v2, must not be taken for the start of a submodule."""
    return ".".join([PACKAGE, *filter(None, path.replace(".", "_").split("/"))])


class OwnImports:
    """Stands in for `__import__` and `importlib.import_module`. `home` is the student's folder, with a final slash."""

    def __init__(self, layout: Layout, home: str, main: ModuleType) -> None:
        self.layout, self.home, self.main = layout, home, main
        self._import, self._import_module = builtins.__import__, importlib.import_module
        self._unstarted = [folder for folder in reversed(layout.roots) if layout.is_package(folder)]
        self._main_path = (self._file_of(vars(main)) or "").removesuffix(".py")

    def install(self, *, is_program: bool) -> None:
        """Makes the main file and the folders above it modules, and takes over importing.

        A program runs as `__main__`, so a helper that imports it gets a second copy, as at home.
        """
        for folder in reversed(self.layout.roots):
            package = module_from_spec(ModuleSpec(_module_name(folder), None, is_package=True))
            package.__path__.append(os.path.join(self.home, folder))
            self._register(folder, package)
        self.main.__package__ = _module_name(self.layout.roots[0])
        if posixpath.basename(self._main_path) == "__init__":
            self.main.__path__ = [os.path.join(self.home, self.layout.roots[0])]
            self.main.__spec__ = sys.modules[self.main.__package__].__spec__
            self._register(self._unstarted.pop(), self.main)
        elif self._main_path in self.layout.modules and not is_program:
            self._register(self._main_path, self.main)
            vars(self.main)["__getattr__"] = self._from_second_run
        vars(builtins)["__import__"] = self._imported
        vars(importlib)["import_module"] = self._imported_by_name

    def main_has_run(self) -> None:
        """From now on, a name that the main file lacks is missing."""
        if vars(self.main).get("__getattr__") == self._from_second_run:
            del vars(self.main)["__getattr__"]

    def _register(self, path: str, module: ModuleType) -> None:
        parent, _, child = _module_name(path).rpartition(".")
        sys.modules[_module_name(path)] = module
        if parent:
            setattr(sys.modules[parent], child, module)

    def _file_of(self, namespace: Mapping[str, Any]) -> str | None:
        """The student's name for the file that has these globals, if it is theirs."""
        file = namespace.get("__file__")
        if isinstance(file, str) and file.startswith(self.home):
            return file.removeprefix(self.home).replace(os.sep, "/")
        return None

    def _imported(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] | None = (), level: int = 0
    ) -> ModuleType:
        importer = self._file_of(globals or sys._getframe(1).f_globals)
        # Compiled libraries import with their caller's globals, and are known by the empty list that they pass.
        if importer is None or fromlist == []:
            return self._import(name, globals, locals, fromlist, level)
        if level:
            self._start_packages()
            return self._import(name, globals, locals, fromlist, level)
        top, dot, rest = name.partition(".")
        if not (own := self._own_name(name, importer, fromlist or ())):
            return self._import(name, globals, locals, fromlist, level)
        module = self._import(own + dot + rest, globals, locals, fromlist, 0)
        if not self.layout.is_library(top):
            sys.modules.setdefault(top, sys.modules[own])  # for pickle and mock.patch, which look it up by name
        return module if fromlist else sys.modules[own]

    def _imported_by_name(self, name: str, package: str | None = None) -> ModuleType:
        importer = self._file_of(sys._getframe(1).f_globals)
        if importer and not name.startswith(".") and (own := self._own_name(name, importer, ())):
            name = ".".join([own, *name.split(".")[1:]])
        return self._import_module(name, package)

    def _own_name(self, name: str, importer: str, wanted: Sequence[str]) -> str | None:
        """Our name for the first part of `name`, if that is the student's module."""
        own = self.layout.find(name, importer)
        if not own or (own.doubtful and self._library_has(name, wanted)):
            return None
        if own.path in self.layout.roots:
            self._start_packages()
        return _module_name(own.path)

    def _library_has(self, name: str, wanted: Sequence[str]) -> bool:
        try:
            library = self._import(name, None, None, wanted, 0)
        except ImportError:
            return False
        return all(each == "*" or hasattr(library, each) for each in wanted)

    def _start_packages(self) -> None:
        """Runs the __init__.py files above the main file, once it turns out to be part of a package."""
        while self._unstarted:
            folder = self._unstarted.pop(0)
            self._run(posixpath.join(folder, "__init__"), sys.modules[_module_name(folder)])

    def _from_second_run(self, name: str) -> Any:
        """A helper wants a name that the main file has yet to define. At home, its import runs that file again."""
        if name.startswith("__") or not self._file_of(sys._getframe(1).f_globals):
            raise AttributeError(name)
        again = ModuleType(_module_name(self._main_path))
        again.__package__ = self.main.__package__
        self.main_has_run()
        sys.modules[again.__name__] = again
        self._run(self._main_path, again)
        return getattr(again, name)

    def _run(self, path: str, module: ModuleType) -> None:
        """As in the main file, top-level code that fails costs nothing unless the function needs it."""
        module.__file__ = f"{self.home}{path}.py"
        with suppress(Exception, SystemExit):
            SourceFileLoader(module.__name__, module.__file__).exec_module(module)
