"""A suite's generated inputs, step by step: draw by kind, search from those, hunt the mutants, and select."""

from collections import Counter
from collections.abc import Callable

from grader.records.suite import Test
from grader.reference.reference import Reference
from grader.search.cost import MAX_BYTES
from grader.search.variation import Candidate
from grader.suites.answers import traits_of
from grader.suites.drawing import Drawer
from grader.suites.exploring import explore
from grader.suites.killing import find_killers
from grader.suites.making import TestMaker
from grader.suites.observing import Observation, Observer
from grader.suites.selecting import Selection
from grader.suites.sharing import Goals
from grader.suites.simplest import simplest_inputs
from grader.suites.simplicity import SIMPLEST_SHARE, rank
from grader.suites.sizes import answer_class, can_be_large, lengths_of
from grader.values import unpack
from grader.values.arrays import unpack_arguments

# Inputs that the search found may prove unstable, and then the suite is selected again without them.
SELECTIONS = 4
# The search starts from no more than this many of the drawn inputs.
MAX_STARTS = 400


class Generator:
    def __init__(self, reference: Reference, label: str, taken: set[bytes], advance: Callable[[float], None]) -> None:
        """The label seeds every choice, and no input in `taken` is used. `advance` is told of the work done."""
        self.reference, self.label, self.advance = reference, label, advance
        self.count, self.taken = reference.problem.generated.count, taken
        self.maker = TestMaker(reference, taken, lambda share: advance(0.5 * share))
        # A valid input that the search found, on which the reference raises.
        self.failing_input = b""
        self.goals: Goals = {}

    def run(self, examples: list[Test]) -> list[Test]:
        """`examples` are public cases, for the search to start from too."""
        if not self.count:
            return []
        drawer = Drawer(self.maker, self.label)
        costly = drawer.costly()
        usual = drawer.usual(self.count - len(costly))
        tests = self._searched(costly, usual, examples) if self.reference.signature.inputs else costly + usual
        if len(tests) < self.count and self.reference.signature.hooks:  # a search can do little for these
            tests += drawer.usual(self.count - len(tests), tries=6)
        dropped = self.maker.dropped
        if len(tests) < min(self.count / 4, sum(dropped.values()) / 10):
            reasons = ", ".join(f"{times} {why}" for why, times in dropped.most_common())
            advice = "narrow the declarations, or draw valid inputs with a `custom` strategy"
            raise self.reference.spec.error(f"only {len(tests)} inputs are usable ({reasons}); {advice}", "inputs")
        return sorted(tests, key=rank)

    def _searched(self, costly: list[Test], usual: list[Test], examples: list[Test]) -> list[Test]:
        reference = self.reference
        observer = Observer(reference, sorted(usual or examples, key=lambda test: test.simplicity)[:5])
        most = min(MAX_STARTS, 2_000_000 // (observer.library_cost + 1))
        seen = [
            self._observed(observer, test, probed=index < most) for index, test in enumerate(examples + costly + usual)
        ]
        kept, drawn = seen[len(examples) :][: len(costly)], seen[len(examples) + len(costly) :]
        archive = explore(observer, seen, self.taken, self.label, lambda share: self.advance(0.3 * share))
        for goal, holder in archive.best.items():
            if goal[0] == "peak" and holder.scores[goal] < 0:
                holder.features |= {goal}
        # Amid much else, a mistake at one place may not change the answer.
        for feature, holder in archive.showing.items():
            if feature[0] in ("event", "texts", "prefix"):
                holder.features |= {("alone", feature)}
        found = [each for each in archive.all() if each.answer]
        killers = find_killers(observer, [each for each in drawn if each.answer], found, self.label)
        self.advance(0.1)
        self.failing_input = observer.failing_input
        made = {test.arguments: test for test in costly + usual}
        selection = self._selected(kept, drawn, _merged(drawn, killers + found), made)
        simplest = self._simplest(usual, made)
        made |= {test.arguments: test for test in simplest}
        rare = self._of_a_rare_kind([made[packed] for packed in selection.chosen])
        common = [each for each in drawn if each.candidate.packed not in rare]
        selection.exchange([self._observed(observer, test, probed=True) for test in simplest], common)
        self.goals = {packed: seen.goals for packed, seen in selection.chosen.items()}
        return [made[packed] for packed in selection.chosen]

    def _of_a_rare_kind(self, tests: list[Test]) -> set[bytes]:
        """The inputs with a trait that at most one other has. They must not make room for simpler ones."""
        traits = {test.arguments: set(traits_of(self.reference, test)) for test in tests}
        counts = Counter(trait for own in traits.values() for trait in own)
        return {packed for packed, own in traits.items() if any(counts[trait] <= 2 for trait in own)}

    def _simplest(self, usual: list[Test], made: dict[bytes, Test]) -> list[Test]:
        inputs = simplest_inputs(self.reference, usual, self.taken, int(self.count * SIMPLEST_SHARE))
        tests = self.maker.tests(inputs, searched=True)
        return [test for packed, new in zip(inputs, tests) if (test := new or made.get(packed))]

    def _observed(self, observer: Observer, test: Test, *, probed: bool) -> Observation:
        """A test that is too large to probe still has a size and an answer."""
        candidate = Candidate(unpack_arguments(test.arguments), test.sizes, test.arguments)
        if probed and len(test.arguments) <= MAX_BYTES and (seen := observer.observe(candidate)).answer:
            return seen
        size = max(lengths_of(self.reference.signature, candidate.values, test.sizes).values(), default=0)
        return Observation(Candidate([], {}, test.arguments), 0, b"", answer_class(unpack(test.expected)), size)

    def _selected(
        self, kept: list[Observation], drawn: list[Observation], found: list[Observation], made: dict[bytes, Test]
    ) -> Selection:
        """The tests that it has to make are added to `made`."""
        found = [
            each for each in found if each.candidate.packed in made or each.candidate.packed not in self.maker.taken
        ]
        for turn in range(SELECTIONS + 1):
            if turn == SELECTIONS:
                found = [each for each in found if each.candidate.packed in made]
            selection = Selection(self.count, can_be_large=can_be_large(self.reference.signature))
            chosen = [each.candidate.packed for each in selection.choose(kept, drawn, found)]
            untested = [packed for packed in chosen if packed not in made]
            made |= {test.arguments: test for test in self.maker.tests(untested, searched=True) if test}
            if not (unfit := set(untested) - made.keys()):
                break
            found = [each for each in found if each.candidate.packed not in unfit]
        return selection


def _merged(drawn: list[Observation], found: list[Observation]) -> list[Observation]:
    """The found inputs, each once with all its features. Those that were also drawn give theirs to the drawn one."""
    unique = {each.candidate.packed: each for each in drawn}
    for each in found:
        unique.setdefault(each.candidate.packed, each).features |= each.features
    return list(unique.values())[len(drawn) :]
