"""Decides which blocks students get. In doubt a block is left out, with the reason."""

import ast

from grader.kits.handout import signs
from grader.kits.handout.blocks import Block
from grader.kits.handout.likeness import Formulas
from grader.kits.handout.master import Master
from grader.kits.handout.omissions import Why
from grader.kits.secrets import Answers

_OTHER_GRADERS = {"otter", "nbgrader"}


class Sorting:
    """`left_out` has every block that does not go out. `withheld` are files written by cells that do not."""

    def __init__(self, master: Master, answers: Answers, withheld: set[str]) -> None:
        self.master, self.answers, self.withheld = master, answers, withheld
        self.graded = set(master.graded)
        self.left_out: dict[Block, Why] = {}
        self._offered = master.mentions.offered | master.starter_names()
        self._is_marked_up = master.is_marked_up
        self._solutions = {block for makers in master.makers.values() for block in makers}
        self._telling_names = self._made_from({value.name for value in answers.values})
        for block in master.blocks:
            if why := self._barred(block):
                self.left_out[block] = why
        # Those that nothing more need be decided about.
        self._settled = {each for each in master.blocks if each.mark == "given" or each.has_markers} - set(
            self.left_out
        )
        self._sort([block for block in master.blocks if block in master.needed])
        self.formulas = Formulas(step.statement for block in self.secret_blocks() for step in block.steps)
        others = [block for block in master.blocks if block not in master.needed]
        for block in others:
            if block not in self._settled and (why := self._copies(block)):
                self.left_out.setdefault(block, why)
        self._sort(others)
        self._drop_dependants()

    def secret_blocks(self) -> list[Block]:
        """The solutions, and the code of theirs that stays behind."""
        return [
            block
            for block, why in self.left_out.items()
            if block in self._solutions or (why is Why.ONLY_SOLUTION and not self._is_plain_value(block))
        ]

    def _barred(self, block: Block) -> Why | None:
        master = self.master
        if block in master.homes.values():
            return Why.IN_SPEC
        if block.mark in ("private", "solution"):
            return Why.MARKED
        if block.mark == "given":
            return None
        if block in self._solutions:
            return Why.IN_SPEC if block in master.needed else Why.DRAFT
        if not block.binds.isdisjoint(master.hooks):
            return Why.IN_SPEC
        return None if block.has_markers else self._tells(block)

    def _tells(self, block: Block) -> Why | None:
        if any(path.partition(".")[0] in _OTHER_GRADERS for step in block.steps for path in step.imports()):
            return Why.OTHER_GRADER
        if self.master.needs_private_file(block, self.withheld):
            return Why.PRIVATE_FILE
        code = "\n".join(ast.unparse(step.statement) for step in block.steps)
        if found := self.answers.first_in(code):
            return Why.HIDDEN_CASE if found in self.answers.cases else Why.VALUE
        if any(case.is_called_in(block.nodes) for case in self.answers.cases):
            return Why.HIDDEN_CASE
        if self.is_about_value(block) and signs.tests(block) and not self._is_marked_up:
            return Why.VALUE
        return None

    def is_about_value(self, block: Block) -> bool:
        """Whether it looks at a hidden variable, or at something that was made from one."""
        return not block.reads.isdisjoint(self._telling_names)

    def _made_from(self, names: set[str]) -> set[str]:
        for block in self.master.blocks:
            if not block.reads_now.isdisjoint(names) and not block.is_definition:
                names = names | block.binds
        return names

    def _copies(self, block: Block) -> Why | None:
        if self.formulas.are_in(block.nodes) and not self._is_marked_up:
            return Why.REPEATS
        is_named = not block.binds.isdisjoint(self._offered) or block.cell.says_given or self._is_marked_up
        if block.binds and not is_named and any(self._may_be_draft(block, home) for home in self.master.homes.values()):
            return Why.DRAFT
        return None

    def _may_be_draft(self, block: Block, home: Block) -> bool:
        return block.is_definition == home.is_definition and signs.may_be_draft_of(block, home)

    def _sort(self, blocks: list[Block]) -> None:
        """Those that are meant for students go out, with what they are made from."""
        undecided = {block for block in blocks if block not in self.left_out and block not in self._settled}
        self._settled |= set(filter(self._is_for_students, undecided))
        waiting = [block for block in blocks if block in self._settled and not block.has_markers]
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
        blocks = self.master.blocks
        place, later = blocks.index(user), user.reads - user.reads_now
        return [
            block
            for index, block in enumerate(blocks)
            if not (block.binds | block.changes).isdisjoint(user.reads if index < place else later)
        ]

    def _can_go_with(self, block: Block, user: Block) -> bool:
        if block.is_definition:
            return block.binds.isdisjoint(self.master.mentions.asked)
        return not self._is_working(block) or (block not in self.master.needed and self._uses_graded(user))

    def _is_for_students(self, block: Block) -> bool:
        master = self.master
        if self._is_marked_up or block.only_imports or signs.only_sets_up(block, master.libraries):
            return True
        if block.cell.says_given and not any(each in self._solutions for each in block.cell.blocks):
            return True
        if not block.binds.isdisjoint(master.mentions.asked):
            return False
        if signs.only_gets_data(block):
            return True
        if not self._offered.isdisjoint(block.binds | block.changes) and not self._is_working(block):
            return True
        return self._is_shared(block) if block in master.needed else self._is_demonstration(block)

    def _is_shared(self, block: Block) -> bool:
        """For what a solution needs: whether it is data that the rest of the notebook is about too."""
        if block.is_definition or any(each in self._solutions for each in block.cell.blocks):
            return False
        if any(map(signs.only_gets_data, block.cell.blocks)) and block.cell.number not in self.master.answer_cells:
            return not self._is_plain_value(block) or self._is_demonstrated(block)
        return self._is_plain_value(block) and self._is_demonstrated(block)

    def _is_demonstrated(self, block: Block) -> bool:
        """Whether code that is no solution's uses it, other than to look at it or to test a private helper."""
        return any(
            not user.reads_now.isdisjoint(block.binds) and user not in self.left_out and not signs.only_shows(user)
            for user in self.master.blocks
            if user not in self.master.needed and (self._uses_graded(user) or signs.plots(user))
        )

    def _is_demonstration(self, block: Block) -> bool:
        if block.is_definition:
            return self._uses_graded(block) or signs.plots(block)
        return not self._is_working(block) or self._uses_graded(block) or signs.only_shows(block) or signs.plots(block)

    def _uses_graded(self, block: Block) -> bool:
        """Whether it uses a solution that is above it, or itself only defines a function."""
        homes = (self.master.homes[name] for name in block.reads & self.master.homes.keys())
        return any(
            block.is_definition or (home.cell.number, home.first) < (block.cell.number, block.first) for home in homes
        ) and (block.is_definition or not self._leads_to_variable(block))

    def _leads_to_variable(self, block: Block) -> bool:
        """Whether it stands before a graded variable in the same cell."""
        homes = (home for name, home in self.master.homes.items() if name in self.master.variables)
        return any(home.cell is block.cell and home.first > block.first for home in homes)

    def _is_working(self, block: Block) -> bool:
        """Whether it computes something between a question and the end of its solution's cell."""
        is_in_answer = block.cell.number in self.master.answer_cells
        return is_in_answer and not block.is_definition and not self._is_plain_value(block)

    def _is_plain_value(self, block: Block) -> bool:
        """Such as `RATE = 0.1` or `X = np.array([[1, 2]])`."""
        is_computed = any(isinstance(node, ast.BinOp | ast.comprehension) for node in block.nodes)
        is_assignment = isinstance(block.statement, ast.Assign | ast.AnnAssign) and not block.is_definition
        return is_assignment and not is_computed and block.reads.isdisjoint(self.master.own_names)

    def absent_names(self) -> set[str]:
        """Those that only blocks which stay behind define."""
        blocks = self.master.blocks
        present = {name for block in blocks if block not in self.left_out for name in block.binds}
        to_write = {name for block in blocks if block.mark == "solution" for name in block.binds}
        return {name for block in self.left_out for name in block.binds} - present - to_write - self.graded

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
