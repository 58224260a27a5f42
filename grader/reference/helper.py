"""Cuts one part's solution out of the reference, with nothing of any other part's."""

import ast

from grader.records.helper import Helper
from grader.reference.reference import Reference
from grader.source import definitions
from grader.spec.model import as_list


def helper_of(reference: Reference) -> Helper | None:
    """None if no other part could use it."""
    problem = reference.problem
    if not reference.spec.part or problem.program:
        return None
    names = as_list(problem.function)
    others = {name for part in reference.spec.parts for name in as_list(part.function)}.difference(names)
    body = reference.provided.given_tree.body + reference.tree.body
    own = [each for each in body if others.isdisjoint(definitions.bound_names(each))]
    statements = definitions.needed(own, [*names, "*"])
    spelt = {node.id for each in statements for node in ast.walk(each) if isinstance(node, ast.Name)}
    return Helper(problem.id, names, "\n".join(map(ast.unparse, statements)), sorted(spelt & others))
