"""Whether the notebook shows that a block is meant for students, by what it does and by what the text says of it."""

import ast
from collections.abc import Container

from grader.kits.handout import signs
from grader.kits.handout.blocks import Block
from grader.kits.handout.master import Master


class Purposes:
    def __init__(self, master: Master, left_out: Container[Block]) -> None:
        self.master, self.left_out = master, left_out
        self.offered = master.mentions.offered | master.starter_names()
        self._prepared = self._prepared_data()

    def is_for_students(self, block: Block) -> bool:
        master = self.master
        if block.only_imports or signs.only_sets_up(block, master.libraries):
            return True
        if master.gives_the_rest_of(block.cell) and block not in master.only_for_hooks:
            return True
        if block.cell.says_given and not self._is_beside_solution(block):
            return True
        if not block.binds.isdisjoint(master.mentions.asked) or block in master.only_for_hooks:
            return False
        if signs.only_gets_data(block) or block in self._prepared or self.is_starting_point(block):
            return True
        if not self.offered.isdisjoint(block.binds | block.changes) and not self.is_working(block):
            return True
        return self._is_shared_value(block) if block in master.needed else self._is_demonstration(block)

    def is_starting_point(self, block: Block) -> bool:
        """Whether it first assigns a name that the text speaks of as there already: "start from `init` below"."""
        mentions = self.master.mentions
        names = mentions.pointed_at if self._is_beside_solution(block) else mentions.pointed_at | mentions.presumed
        if not isinstance(block.statement, ast.Assign | ast.AnnAssign) or not block.binds <= names & self.offered:
            return False
        earlier = (each for each in self.master.blocks if each.place < block.place)
        return bool(block.binds) and all(block.binds.isdisjoint(each.binds) for each in earlier)

    def _is_beside_solution(self, block: Block) -> bool:
        return not self.master.solutions.isdisjoint(block.cell.blocks)

    def _prepared_data(self) -> set[Block]:
        """What loads data and what is made from it: in the same cell, or in a section before the first question."""
        master, names, found = self.master, set[str](), set[Block]()
        for block in master.blocks:
            if block.is_definition or block.cell.number in master.answer_cells:
                continue
            is_early = block.cell.number < master.first_section or any(map(signs.only_gets_data, block.cell.blocks))
            if is_early and (signs.gets_data(block) or not block.reads.isdisjoint(names)):
                names |= block.binds
                found.add(block)
        return found

    def _is_shared_value(self, block: Block) -> bool:
        """Whether it is a constant or plain data that a demonstration uses too."""
        needed, blocks = self.master.needed, self.master.blocks
        is_filled_later = any(not each.changes.isdisjoint(block.binds) for each in needed)
        if not self.is_plain_value(block) or self._is_beside_solution(block) or is_filled_later:
            return False
        users = (user for user in blocks if user not in needed and not user.reads_now.isdisjoint(block.binds))
        return any(
            user not in self.left_out and not signs.only_shows(user) and (self.uses_graded(user) or signs.plots(user))
            for user in users
        )

    def _is_demonstration(self, block: Block) -> bool:
        if self.uses_graded(block) or signs.plots(block):
            return True
        return not block.is_definition and (not self.is_working(block) or signs.only_shows(block))

    def uses_graded(self, block: Block) -> bool:
        """Whether it uses a student's work, other than on the way to a variable in its own cell."""
        master = self.master
        homes = [master.homes[name] for name in block.reads & master.homes.keys()]
        if block.is_definition:
            return bool(homes)
        variables = (home for name, home in master.homes.items() if name in master.variables)
        leads_to_variable = any(home.cell is block.cell and home.place > block.place for home in variables)
        return any(home.place < block.place for home in homes) and not leads_to_variable

    def is_working(self, block: Block) -> bool:
        """Whether it computes something between a question and the end of its solution's cell."""
        is_in_answer = block.cell.number in self.master.answer_cells
        return is_in_answer and not block.is_definition and not self.is_plain_value(block)

    def is_plain_value(self, block: Block) -> bool:
        """Such as `RATE = 0.1` or `X = np.array([[1, 2]])`."""
        is_computed = any(isinstance(node, ast.BinOp | ast.comprehension) for node in block.nodes)
        is_assignment = isinstance(block.statement, ast.Assign | ast.AnnAssign) and not block.is_definition
        return is_assignment and not is_computed and block.reads.isdisjoint(self.master.own_names)
