"""Decides which blocks students get. In doubt a block is left out, with the reason."""

from grader.kits.handout import signs
from grader.kits.handout.blocks import Block
from grader.kits.handout.likeness import Formulas
from grader.kits.handout.master import Master
from grader.kits.handout.omissions import Why
from grader.kits.handout.purposes import Purposes
from grader.kits.handout.telling import Telling
from grader.kits.secrets import Answers


class Sorting:
    """`left_out` has every block that does not go out. `withheld` are files written by cells that do not."""

    def __init__(self, master: Master, answers: Answers, withheld: set[str]) -> None:
        self.master, self.telling = master, Telling(master, answers, withheld)
        self.graded = set(master.graded)
        self.left_out: dict[Block, Why] = {}
        self.purposes = Purposes(master, self.left_out)
        for block in master.blocks:
            if why := self._barred(block):
                self.left_out[block] = why
        # Those that nothing more need be decided about.
        marked = {each for each in master.blocks if each.mark == "given" or each.has_markers}
        self._settled = (marked | master.scaffolding) - set(self.left_out)
        self._sort([block for block in master.blocks if block in master.needed])
        self._formulas = Formulas(step.statement for block in self.secret_blocks() for step in block.steps)
        others = [block for block in master.blocks if block not in master.needed]
        for block in others:
            if block not in self._settled and (why := self._copies(block)):
                self.left_out.setdefault(block, why)
        self._sort(others)
        self._drop_dependants()

    def secret_blocks(self) -> list[Block]:
        """The solutions, and the code of theirs that stays behind."""
        marked = [block for block in self.master.blocks if block in self.master.scaffolding and block.has_markers]
        return marked + [
            block
            for block, why in self.left_out.items()
            if block in self.master.solutions or (why is Why.ONLY_SOLUTION and not self.purposes.is_plain_value(block))
        ]

    def _barred(self, block: Block) -> Why | None:
        master = self.master
        if block in master.scaffolding:
            return None if block.has_markers or block.mark == "given" else self.telling.why(block)
        if any(block in scaffold.broken for scaffold in master.scaffolds.values()):
            return Why.BROKEN
        if block in master.homes.values():
            return Why.IN_SPEC
        if block.mark in ("private", "solution"):
            return Why.MARKED
        if block.mark == "given":
            return None
        if block in self.master.solutions:
            return Why.IN_SPEC if block in master.needed else Why.DRAFT
        if not block.binds.isdisjoint(master.hooks):
            return Why.IN_SPEC
        return None if block.has_markers else self.telling.why(block)

    def _copies(self, block: Block) -> Why | None:
        if self._formulas.are_in(block.nodes) and not self.master.is_marked_up:
            return Why.REPEATS
        is_named = block.binds & self.purposes.offered or block.cell.says_given or self.master.is_marked_up
        if block.binds and not is_named and any(self._may_be_draft(block, home) for home in self.master.homes.values()):
            return Why.DRAFT
        return Why.REPEATS if not is_named and signs.is_another_way(block, self.graded) else None

    def _may_be_draft(self, block: Block, home: Block) -> bool:
        return block.is_definition == home.is_definition and signs.may_be_draft_of(block, home)

    def _sort(self, blocks: list[Block]) -> None:
        """Those that are meant for students go out, with what they are made from."""
        undecided = {block for block in blocks if block not in self.left_out and block not in self._settled}
        self._settled |= set(filter(self.purposes.is_for_students, undecided))
        waiting = [block for block in blocks if block in self._settled]
        while waiting:
            user = waiting.pop()
            for block in self._sources(user):
                if block in undecided and block not in self._settled and self._can_go_with(block, user):
                    self._settled.add(block)
                    waiting.append(block)
        for block in blocks:
            if block in undecided and block not in self._settled:
                self.left_out[block] = self._doubt(block)

    def _doubt(self, block: Block) -> Why:
        if block in self.master.needed:
            return Why.ONLY_SOLUTION
        return Why.UNUSED if block.is_definition else Why.DRAFT

    def _sources(self, user: Block) -> list[Block]:
        blocks, reads = self.master.blocks, user.shown_reads
        place, later = blocks.index(user), reads - user.reads_now
        return [
            block
            for index, block in enumerate(blocks)
            if not (block.binds | block.changes).isdisjoint(reads if index < place else later)
        ]

    def _can_go_with(self, block: Block, user: Block) -> bool:
        if block.is_definition:
            return block.binds.isdisjoint(self.master.mentions.asked)
        if block.cell is user.cell and self.purposes.is_starting_point(user):
            return block.binds.isdisjoint(self.master.mentions.asked)
        is_for_demonstration = block not in self.master.needed and self.purposes.uses_graded(user)
        return is_for_demonstration or not self.purposes.is_working(block)

    def present_names(self) -> set[str]:
        return {name for block in self.master.blocks if block not in self.left_out for name in block.binds}

    def absent_names(self) -> set[str]:
        """Those that only blocks which stay behind define."""
        blocks = self.master.blocks
        to_write = {name for block in blocks if block.mark == "solution" for name in block.binds}
        to_write |= self.graded | self.master.outlined_names()
        return {name for block in self.left_out for name in block.binds} - self.present_names() - to_write

    def _drop_dependants(self) -> None:
        """They would only fail, and may hint at what is missing."""
        while True:
            absent = self.absent_names()
            failing = [
                block
                for block in self.master.blocks
                if block not in self.left_out
                and block.reads & absent
                and block.mark != "given"
                and not block.has_markers
            ]
            if not failing:
                return
            self.left_out |= dict.fromkeys(failing, Why.DEPENDS)
