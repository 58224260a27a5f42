"""What reading a submission shows about a problem's rules, and what it leaves for a run to show."""

import ast
from collections.abc import Iterator
from functools import cached_property

from grader.records.constructs import COMPREHENSION, FOR, RECURSION, WHILE
from grader.records.submission import Submission
from grader.records.suite import Instructions
from grader.source.forbidden.disguises import Disguises
from grader.source.forbidden.idle import Idleness
from grader.source.forbidden.meanings import Meanings
from grader.source.forbidden.names import banned_names, rule_broken_by
from grader.source.forbidden.recursion import Calls
from grader.source.forbidden.scopes import Comprehension, Module
from grader.source.forbidden.uses import Use, Uses
from grader.source.parsing import Program

Reached = dict[ast.AST, Module]
_LOOPS = {FOR: ast.For | ast.AsyncFor, WHILE: ast.While, COMPREHENSION: Comprehension}


class Reading:
    """`broken` has the rules that are plainly broken, in the code that is `reached` from the graded functions.

    Code that uses reflection may call any other function too. Then `possible` has those as well, and `suspected` has
    what they would break by running.
    """

    def __init__(
        self, submission: Submission, instructions: Instructions, program: Program, given: list[tuple[str, ast.stmt]]
    ) -> None:
        self.instructions, self.banned = instructions, banned_names(instructions.forbid)
        self.meanings = Meanings(submission, instructions, program, given)
        uses = Uses(self.meanings, instructions)
        self.broken = self._broken_by(uses.from_functions(), uses.reached)
        self.reached, self.possible = dict(uses.reached), uses.reached
        self.disguises = Disguises(self.meanings, self.reached, self.banned)
        self.suspected: list[Use] = []
        if self.disguises.uses_reflection and not self.broken:
            self.suspected = self._broken_by(uses.from_the_rest(), self.possible)
            self.disguises.reached = self.possible

    def _broken_by(self, names: list[Use], reached: Reached) -> list[Use]:
        named = [Use(rule, use.module, use.node) for use in names if (rule := rule_broken_by(use.name, self.banned))]
        constructs = self.constructs(self.instructions.forbid, reached)
        return named + [use for use in constructs if not use.module.is_given(use.node)]

    def constructs(self, wanted: list[str], reached: Reached) -> Iterator[Use]:
        """Each loop, comprehension and plainly recursive call, of the kinds that are wanted."""
        for construct in wanted:
            nodes: list[ast.AST] = []
            if construct == RECURSION:
                nodes += Calls(self.meanings, reached).recursive()
            elif construct in _LOOPS:
                nodes += (node for node in reached if isinstance(node, _LOOPS[construct]))
            yield from (Use(construct, reached[node], node) for node in nodes)

    def possibly_recursive(self, reached: Reached) -> Iterator[tuple[Use, bool]]:
        """As `Calls.possible` gives them."""
        for function, is_in_doubt in Calls(self.meanings, reached).possible():
            yield Use(RECURSION, reached[function], function), is_in_doubt

    def may_be_own(self, use: Use) -> bool:
        """Whether it can meet a requirement. A student may well write the helper that the reference has."""
        return not any(map(self.meanings.course.has, use.module.pieces_around(use.node)))

    @cached_property
    def working(self) -> Reached:
        """What is `possible`, less the statements that do no work and all that only they use."""
        if not (idle := Idleness(self.meanings).idle_among(self.possible)):
            return self.possible
        uses = Uses(self.meanings, self.instructions, idle)
        uses.from_functions()
        if self.disguises.uses_reflection:
            uses.from_the_rest()
        return uses.reached
