"""Which of a student's own files an import means, as it would on their computer."""

import ast
import posixpath
import sys
from collections.abc import Iterable
from importlib.machinery import BuiltinImporter, FrozenImporter, PathFinder

from msgspec import Struct

from grader.sandbox.parsing import Program

# Python has loaded these before it looks at any program, whether or not they are frozen into it.
_LOADED_AT_START = ("os", "io", "abc", "stat", "site", "codecs", "encodings")


class Own(Struct, frozen=True):
    """A student's module or package, by its path without `.py`."""

    path: str
    # A library has the same name, and which of the two is found depends on how the program is started.
    doubtful: bool = False


class Layout:
    """The student's modules, and the folders in which their imports are looked for."""

    def __init__(self, main: str, files: Iterable[str], program: Program) -> None:
        self.modules = {name.removesuffix(".py") for name in files if name.endswith(".py")}
        self.folders = {folder for module in self.modules for folder in folders_above(module)}
        # Nearest first.
        self.roots = folders_above(main)
        self._program = program
        self._library_path = list(sys.path)
        self._found: dict[str, Own | None] = {}

    def is_package(self, folder: str) -> bool:
        """Whether the folder has an __init__.py."""
        return posixpath.join(folder, "__init__") in self.modules

    def is_library(self, name: str) -> bool:
        """Whether Python or an installed package has a top-level module of this name."""
        return name in sys.stdlib_module_names or PathFinder.find_spec(name, self._library_path) is not None

    def find(self, name: str, importer: str) -> Own | None:
        """What a top-level name means in the file `importer`, if it is the student's own."""
        if name not in self._found:
            self._found[name] = self._search(name)
        own = self._found[name]
        # A random.py that imports random wants Python's.
        return None if own and importer == f"{own.path}.py" and self.is_library(name) else own

    def _search(self, name: str) -> Own | None:
        paths = [posixpath.join(root, name) for root in self.roots]
        regular = [path for path in paths if path in self.modules or self.is_package(path)]
        bare = [path for path in paths if path in self.folders]
        if not regular and not bare:
            return None
        if not self.is_library(name):
            return Own((regular or bare)[0])
        if not regular or name in _LOADED_AT_START or BuiltinImporter.find_spec(name) or FrozenImporter.find_spec(name):
            return None
        starts = self._starting_folders()
        sure = [path for path in regular if posixpath.dirname(path) in starts]
        return Own(sure[0]) if sure else Own(regular[0], doubtful=True)

    def _starting_folders(self) -> list[str]:
        """A script is run in its own folder. A module of a package is imported from outside the package."""
        packages = {posixpath.basename(root) for root in self.roots}
        for _, statement in self._program.statements:
            for node in ast.walk(statement):
                if isinstance(node, ast.ImportFrom) and (node.level or (node.module or "").split(".")[0] in packages):
                    return [root for root in self.roots[1:] if not self.is_package(root)]
        return self.roots[:1]


def folders_above(path: str) -> list[str]:
    """For a/b/c.py: a/b, a, and the empty name of the student's own folder."""
    parts = path.split("/")[:-1]
    return ["/".join(parts[:count]) for count in range(len(parts), -1, -1)]
