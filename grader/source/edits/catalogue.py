"""Every edit of a program, by number, so that one which a worker has found can be made again where it is trusted."""

import ast
from typing import Any

from grader.records.edits import Edit, EditKind
from grader.records.places import Spot
from grader.source.edits import blocks, omissions, slips
from grader.source.edits.borrowed import Reference
from grader.source.edits.sites import Site, sites_in
from grader.source.needs.steps import IMPORTS, Step

# What is to stand at a site, and the line to point at.
Variant = tuple[Any, int]


class Catalogue:
    def __init__(self, steps: dict[int, Step], reference: str) -> None:
        """`steps` are those that the function needs. `reference` is empty unless pieces of it are to be used."""
        self.steps, self.source = steps, reference
        self._reference: Reference | None = None
        self.sites: list[Site] = []
        self.look_again()

    def look_again(self) -> None:
        """After an edit has been made to stay."""
        steps = self.steps
        imported = {name for step in steps.values() if isinstance(step.statement, IMPORTS) for name in step.usage.binds}
        own = {
            index: step.statement
            for index, step in steps.items()
            if not step.is_given and not isinstance(step.statement, IMPORTS)
        }
        self.sites = sites_in(own, imported)

    def variants(self, kind: EditKind, site: Site) -> list[Variant]:
        if site.is_statement:
            if kind in (EditKind.SLIP, EditKind.STEP):
                return list((blocks.rewritten_blocks if kind is EditKind.SLIP else blocks.moved_blocks)(site))
            missing = self.reference.missing_steps(site) if kind is EditKind.BORROWED_PIECE else ()
            return [(each, site.node.lineno) for each in missing]
        if kind.is_borrowed:
            made = (self.reference.values if kind is EditKind.BORROWED_VALUE else self.reference.pieces)(site)
        else:
            made = _OWN[kind](site)
        return [(each, site.node.lineno) for each in made]

    @property
    def reference(self) -> Reference:
        self._reference = self._reference or Reference(self.source)
        return self._reference

    def make(self, edit: Edit) -> tuple[Spot, str]:
        """Changes the program. Gives the place, and the change in words that do not depend on the student's names."""
        site = self.sites[edit.site]
        replacement, line = self.variants(edit.kind, site)[edit.variant]
        before = [site.node, *site.following]
        after = replacement if site.is_statement else [replacement]
        site.put(replacement)
        self.look_again()
        context = [site.parent] if isinstance(site.parent, ast.expr) else [site.node]
        versions = [[each for each in one if each not in other] for one, other in ((before, after), (after, before))]
        return (self.steps[site.step].file, line), _anonymous([*versions, context], site.scope.variables)


_OWN = {
    EditKind.SLIP: slips.slips,
    EditKind.STEP: omissions.fixed_steps,
    EditKind.VARIABLE: omissions.steps_with_variables,
}


def _anonymous(versions: list[list[Any]], variables: list[str]) -> str:
    numbers: dict[str, int] = {}

    def word(node: ast.AST) -> object:
        if isinstance(node, ast.Name):
            return numbers.setdefault(node.id, len(numbers)) if node.id in variables else node.id
        return repr(node.value) if isinstance(node, ast.Constant) else getattr(node, "attr", type(node).__name__)

    return repr([[word(node) for each in version for node in ast.walk(each)] for version in versions])
