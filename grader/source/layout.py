"""Which of a student's own files an import means, as it would on their computer."""

import ast
import posixpath
import sys
from collections.abc import Iterable
from importlib.machinery import BuiltinImporter, FrozenImporter, PathFinder

from msgspec import Struct

from grader.source.parsing import Program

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
        self._found: dict[tuple[str, str], Own | None] = {}

    def is_package(self, folder: str) -> bool:
        """Whether the folder has an __init__.py."""
        return posixpath.join(folder, "__init__") in self.modules

    def is_library(self, name: str) -> bool:
        """Whether Python or an installed package has a top-level module of this name."""
        return name in sys.stdlib_module_names or PathFinder.find_spec(name, self._library_path) is not None

    def find(self, dotted: str, importer: str) -> Own | None:
        """What the first part of an import means in the file `importer`, if it is the student's own."""
        if (dotted, importer) not in self._found:
            self._found[dotted, importer] = self._search(dotted, importer)
        return self._found[dotted, importer]

    def _search(self, dotted: str, importer: str) -> Own | None:
        name, dot, _ = dotted.partition(".")
        paths = [posixpath.join(root, name) for root in self.roots]
        # Only a package has submodules, and a random.py that imports random does not mean itself.
        files = [path for path in paths if path in self.modules and not dot and importer != f"{path}.py"]
        regular = [path for path in paths if path in files or self.is_package(path)]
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
        beside = {posixpath.basename(path) for path in self.modules if posixpath.dirname(path) == self.roots[0]}
        packages = {posixpath.basename(root) for root in self.roots} - beside
        for _, statement in self._program.statements:
            for node in ast.walk(statement):
                if _imports_from(node, packages):
                    return [root for root in self.roots[1:] if not self.is_package(root)]
        return self.roots[:1]


def _imports_from(node: ast.AST, packages: set[str]) -> bool:
    """Whether the node is a relative import, or an import of one of the packages."""
    if isinstance(node, ast.ImportFrom):
        return node.level > 0 or (node.module or "").partition(".")[0] in packages
    return isinstance(node, ast.Import) and any(alias.name.partition(".")[0] in packages for alias in node.names)


def folders_above(path: str) -> list[str]:
    """For a/b/c.py: a/b, a, and the empty name of the student's own folder."""
    parts = path.split("/")[:-1]
    return ["/".join(parts[:count]) for count in range(len(parts), -1, -1)]
