"""The course's own code, to which no rule applies, wherever a student has a copy of it."""

import ast
from collections import defaultdict
from functools import cache, cached_property

from grader.records.suite import Instructions
from grader.source.fingerprints import fingerprint
from grader.source.forbidden.scopes import Definition, children


class CourseCode:
    def __init__(self, instructions: Instructions) -> None:
        self.instructions = instructions
        self.modules = {name: data for name, data in instructions.files.items() if name.endswith(".py")}
        self._statements = [each for data in self.modules.values() for each in _parsed(data)]
        # The starter's helpers, and the methods that it has ready in a class.
        outline = [each for each in _parsed(instructions.starter) if isinstance(each, Definition)]
        helpers: list[ast.stmt] = [each for each in outline if each.name not in instructions.functions]
        helpers += [method for each in outline if isinstance(each, ast.ClassDef) for method in each.body]
        self._originals: dict[tuple[type, str], list[ast.stmt]] = defaultdict(list)
        for statement in self._statements + helpers:
            self._originals[_heading(statement)].append(statement)
        self._fingerprint = cache(fingerprint)

    def has(self, statement: ast.stmt) -> bool:
        """Whether a top-level statement or a method is the course's, word for word."""
        originals = self._originals.get(_heading(statement), [])
        return any(self._fingerprint(each) == self._fingerprint(statement) for each in originals)

    def may_have(self, statement: ast.stmt) -> bool:
        """The same, or whether it is in the notebook that a handout was made from."""
        known = self.instructions.maybe_given
        return self.has(statement) or (bool(known) and self._fingerprint(statement) in known)

    @cached_property
    def handed_on(self) -> set[str]:
        """The last word of each name that it or the driver uses other than by calling it, as `max` in `f(xs, max)`."""
        driver = self.instructions.driver
        words = set()
        for statement in self._statements + _parsed(driver.source if driver else ""):
            for parent in ast.walk(statement):
                for node in children(parent):
                    if isinstance(node, ast.Name | ast.Attribute) and node is not getattr(parent, "func", None):
                        words.add(node.id if isinstance(node, ast.Name) else node.attr)
        return words


def _parsed(source: str | bytes) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except (SyntaxError, ValueError):
        return []


def _heading(statement: ast.stmt) -> tuple[type, str]:
    return type(statement), getattr(statement, "name", "")
