"""Runs an instructor's file as a module, either as written or rewritten to show what it does inside."""

import ast
import copy
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.reference.provided import Provided
from grader.reference.workspace import Workspace
from grader.source import definitions
from grader.source.rewriting import RUNTIME, Rewriter, called_name

MODULE = "reference"


def owner_of(function: Any) -> Any:
    """The `w` of the method `w.round`; None for a plain function."""
    owner = getattr(function, "__self__", None)
    return None if isinstance(owner, ModuleType) else owner


def is_real(value: Any) -> bool:
    """Whether it is a float, or any library's array of them."""
    return isinstance(value, float) or "float" in str(getattr(value, "dtype", ""))


class SourceFile:
    """A reference or another solution, with the instructor's own modules that it imports."""

    def __init__(self, path: str, tree: ast.Module, workspace: Workspace, provided: Provided) -> None:
        self.path, self.tree, self.workspace, self.provided = path, tree, workspace, provided
        self.folder = os.path.dirname(path)
        # Every name that is spelt in the file or in those modules.
        self.names: set[str] = set()
        # All that the file defines, if only some of it is run.
        self.unloaded_names: list[str] = []

    def text_of(self, node: ast.AST) -> str:
        """The source of a node of the tree, or of a rewritten copy of it."""
        return ast.get_source_segment(decode_source(Path(self.path).read_bytes()), node) or ""

    def outline(self, functions: list[str]) -> str:
        """A starter for them."""
        return definitions.outline(self.tree, functions)

    def set_up(self, module: ModuleType) -> None:
        """Gives a new module what it expects to find, before any of its code runs."""

    def load(self, rewriter: Rewriter | None = None) -> ModuleType:
        """A new module each time."""
        self.workspace.start_afresh(self.provided.files)
        has_written = self.workspace.has_written
        module = sys.modules[MODULE] = ModuleType(MODULE)
        module.__file__ = self.workspace.copy_of(self.path)
        self.set_up(module)
        with _own_modules_imported_by(_Importer(self, rewriter)):
            if self.provided.given_path:
                self.run(self.provided.given_tree, self.provided.given_path, module, rewriter)
            self.run(self.tree, self.path, module, rewriter)
        self.workspace.has_written = has_written  # what a module sets up is written only once
        return module

    def run(self, tree: ast.Module, path: str, module: ModuleType, rewriter: Rewriter | None) -> None:
        constants = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
        self.workspace.expect(value for value in constants if isinstance(value, str))
        self.names.update(called_name(node) for node in ast.walk(tree) if isinstance(node, ast.expr))
        if rewriter:
            tree = ast.fix_missing_locations(rewriter.visit(copy.deepcopy(tree)))
            vars(module)[RUNTIME] = rewriter.runtime()
        exec(compile(tree, path, "exec", dont_inherit=True), vars(module))


class _Importer:
    """Finds and runs the instructor's own modules, so that they are rewritten along with the file."""

    def __init__(self, source: SourceFile, rewriter: Rewriter | None) -> None:
        self.source, self.rewriter = source, rewriter
        self.imported: list[str] = []

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if not spec and path is None:
            for candidate in (name, f"{name}.py"):
                self.source.workspace.depend_on(os.path.join(self.source.folder, candidate), "presence")
        if not spec or not isinstance(spec.loader, SourceFileLoader) or not self.source.workspace.is_own(spec.origin):
            return None
        spec.loader = self  # type: ignore[assignment]
        self.imported.append(name)
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """The usual kind of module will do."""

    def exec_module(self, module: ModuleType) -> None:
        path = module.__file__ or ""
        tree = ast.parse(Path(path).read_bytes(), path)
        module.__file__ = self.source.workspace.copy_of(path)
        self.source.run(tree, path, module, self.rewriter)


@contextmanager
def _own_modules_imported_by(importer: _Importer) -> Iterator[None]:
    sys.meta_path.insert(sys.meta_path.index(PathFinder), importer)
    try:
        yield
    finally:
        sys.meta_path.remove(importer)
        for name in importer.imported:  # the next load gets its own
            sys.modules.pop(name, None)
