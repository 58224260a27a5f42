"""Tries a draft: draws inputs from it as a suite would, and runs the solution on them."""

import itertools
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from grader.authoring.drafting.draft import Draft
from grader.authoring.drafting.running import Arguments, Outcome, Runner, call, call_method
from grader.errors import GradeError
from grader.inputs.drawing import Drawing
from grader.inputs.expressions import Outside
from grader.inputs.profiles import Profile
from grader.inputs.randomness import SearchRandomness
from grader.inputs.signature import Signature
from grader.spec.reader import read_spec
from grader.values.delivery import delivered

_PROFILES = (Profile.TINY, Profile.SMALL, Profile.TINY, Profile.ORDINARY, Profile.SMALL, Profile.EXTREME, Profile.LONG)
MOST_SLOW = 2
# Of an object's calls, only so many are made.
MOST_CALLS = 25


class Trial(Struct, frozen=True):
    outcomes: list[Outcome]

    def share(self, *kinds: str) -> float:
        return sum(each.kind in kinds for each in self.outcomes) / len(self.outcomes)

    @property
    def lines(self) -> set[int]:
        """Those that ran on the way to an answer."""
        return {line for each in self.outcomes if each.kind == "answer" for line in each.lines}

    @property
    def answers(self) -> list[Any]:
        return [each.answer for each in self.outcomes if each.kind == "answer"]

    def errors(self, kind: str) -> list[str]:
        return sorted({each.error for each in self.outcomes if each.kind == kind})

    @property
    def sameness(self) -> float:
        """The share that has the commonest answer."""
        return max(Counter(map(repr, self.answers)).values(), default=0) / max(1, len(self.answers))


class Trier:
    def __init__(self, runner: Runner, scratch: Path) -> None:
        self.runner, self.path = runner, scratch / "draft.yaml"
        self.refusal = ""

    def trial(self, draft: Draft, count: int) -> Trial | None:
        """None if it is no valid spec, as when it rules out its own example. `refusal` then says why."""
        spec = {key: value for key, value in draft.spec.items() if key not in ("statement", "starter")}
        self.path.write_text(Draft(spec).text(), encoding="utf-8")
        try:
            problem = read_spec(self.path).problem
            outcomes, slow = [], 0
            for arguments in self._drawn(Signature(problem.dimensions, problem.inputs, {}), count):
                outcomes += self._on_object(draft, arguments) if problem.class_ else [self.runner.run(arguments)]
                if (slow := slow + (outcomes[-1].kind == "slow")) == MOST_SLOW:
                    break
        except GradeError as error:
            self.refusal = str(error)
            return None
        return Trial(outcomes) if outcomes else None

    def _drawn(self, signature: Signature, count: int) -> Iterator[Arguments]:
        randomness = SearchRandomness("draft")
        profiles = itertools.chain([Profile.LARGEST], itertools.cycle(_PROFILES))
        for profile in itertools.islice(profiles, count):
            try:
                values = signature.draw(Drawing(randomness, profile, self.runner.solution.clues, {}))
                signature.check(values)
            except Outside:
                continue
            yield dict(zip(signature.inputs, delivered(values)))

    def _on_object(self, draft: Draft, arguments: Arguments) -> list[Outcome]:
        """An outcome for each call. All are made on one object, even those that are meant for a second."""
        calls, made = arguments.popitem()[1], []
        outcomes = [self.runner.outcome(lambda: made.append(call(self.runner.exercise, arguments)))]
        for name, *values in calls[:MOST_CALLS] if made else ():
            if name in draft.spec["methods"] and outcomes[-1].kind != "slow":
                outcomes.append(self._on_call(draft, made[0], name, values))
        return outcomes

    def _on_call(self, draft: Draft, target: Any, method: str, values: list[Any]) -> Outcome:
        def made(declared: Any, value: Any) -> Any:
            is_object = isinstance(declared, str)
            return call(self.runner.exercise, dict(zip(draft.spec["inputs"], value[1:]))) if is_object else value

        given = list(zip(draft.spec["methods"][method].items(), values))
        return self.runner.outcome(
            lambda: call_method(target, method, {name: made(declared, value) for (name, declared), value in given})
        )
