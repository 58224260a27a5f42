"""The inputs, methods and cases of a class."""

import ast
import inspect
from functools import cached_property
from typing import Any

from grader.authoring.drafting.declaring import declared_inputs
from grader.authoring.drafting.draft import Draft, Place
from grader.authoring.drafting.examples import Example, is_public
from grader.authoring.drafting.functions import INVENTED, MOST_CASES, case_name
from grader.authoring.drafting.inventing import invented
from grader.authoring.drafting.parameters import Parameter, parameters_of, written
from grader.authoring.drafting.running import Arguments, Outcome, Runner, call, call_method
from grader.errors import GradeError


class ClassDrafter:
    def __init__(self, runner: Runner, recorded: list[Example]) -> None:
        self.runner, self.solution, self.kind = runner, runner.solution, runner.exercise
        self.recorded = [each for each in recorded if runner.run(each.arguments).has_returned]
        self.constructor = parameters_of(self.kind)
        required = [each for each in self.constructor if not each.is_optional]
        self.made = [each.arguments for each in self.recorded] or [invented(self.solution, required, runner.run)]
        if not (outcome := runner.run(self.made[0])).has_returned:
            raise GradeError(f"`{self.solution.name}(...)` raised {outcome.error}; add an example that makes one")
        self.methods = self._methods()

    def add_to(self, draft: Draft) -> dict[Place, list[Arguments]]:
        """Gives the examples that the inputs and the methods were declared from."""
        examples: dict[Place, list[Arguments]] = {("inputs",): self.made}
        draft.spec["inputs"] = declared_inputs(self.solution, self.constructor, self.made, {})
        draft.spec["methods"] = {}
        played = [(each, self._answered(each)) for each in self.recorded]
        for name, parameters in self.methods.items():
            calls = [given for _, answered in played for method, given in answered if method == name]
            examples["methods", name] = calls = calls or [self._invented(name, parameters)]
            draft.spec["methods"][name] = self._declared(parameters, calls)
        cases = [(each.arguments, calls) for each, calls in played if calls and not self._has_objects(calls)]
        if not self.recorded:
            draft.doubt(("inputs",), INVENTED)
        if not cases:
            each_once = [(name, examples["methods", name][0]) for name in self.methods]
            answered = self._answered(Example(self.made[0], each_once))
            cases = [(self.made[0], [each for each in answered if not self._has_objects([each])])]
        draft.spec["cases"] = [self._case(place, *case) for place, case in enumerate(cases[:MOST_CASES])]
        return examples

    def _methods(self) -> dict[str, list[Parameter]]:
        target, found = call(self.kind, self.made[0]), dict[str, list[Parameter]]()
        own = {each.name for each in self.solution.nodes if isinstance(each, ast.FunctionDef)}
        for name, member in (pair for kind in self.kind.__mro__[:-1] for pair in vars(kind).items()):
            if is_public(name) and name in own:
                if isinstance(member, property | cached_property):
                    found.setdefault(name, [])
                elif inspect.isfunction(member):
                    found.setdefault(name, parameters_of(getattr(target, name)))
        # An attribute counts if the instructor shows it to be public. Students may keep their state as they like.
        outside = (
            node for each in self.solution.tree.body if each not in self.solution.statements for node in ast.walk(each)
        )
        shown = {node.attr for node in outside if isinstance(node, ast.Attribute)}
        attributes = [name for name in getattr(target, "__dict__", ()) if is_public(name)]
        chosen = [name for name in attributes if name in shown or self.solution.says(rf"(\w\.|`){name}\b")]
        if not chosen and not self.solution.has(r"\b(return|yield) (?!self\n|None)"):
            chosen = attributes
        return found | {name: [] for name in chosen}

    def _answered(self, example: Example) -> list[tuple[str, Arguments]]:
        """Its calls, less those that raise."""
        target = call(self.kind, example.arguments)
        calls = [each for each in example.calls if each[0] in self.methods]
        return [(name, given) for name, given in calls if self._outcome(target, name, given).has_returned]

    def _outcome(self, target: Any, name: str, arguments: Arguments) -> Outcome:
        return self.runner.outcome(lambda: call_method(target, name, arguments))

    def _invented(self, name: str, parameters: list[Parameter]) -> Arguments:
        def run(arguments: Arguments) -> Outcome:
            return self._outcome(call(self.kind, self.made[0]), name, arguments)

        required = [each for each in parameters if not each.is_optional]
        objects = {
            each.name: call(self.kind, self.made[0])
            for each in required
            if self.solution.name in each.annotation or each.name == "other"
        }
        # Another method's parameter of the same name is most likely given the same things.
        shared = {key: value for each in self.recorded for _, given in each.calls for key, value in given.items()}
        known = {each.name: shared[each.name] for each in required if each.name in shared} | objects
        unknown = [each for each in required if each.name not in known]
        found = known | invented(self.solution, unknown, lambda arguments: run(known | arguments))
        return {each.name: found[each.name] for each in required}

    def _declared(self, parameters: list[Parameter], calls: list[Arguments]) -> dict[str, Any]:
        objects = {name for each in calls for name, value in each.items() if isinstance(value, self.kind)}
        inputs = declared_inputs(self.solution, [each for each in parameters if each.name not in objects], calls, {})
        return {each.name: inputs.get(each.name, self.solution.name) for each in parameters}

    def _has_objects(self, calls: list[tuple[str, Arguments]]) -> bool:
        return any(isinstance(value, self.kind) for _, given in calls for value in given.values())

    def _case(self, place: int, arguments: Arguments, calls: list[tuple[str, Arguments]]) -> dict[str, Any]:
        """It ends by looking at the attributes."""
        target = call(self.kind, arguments)
        looks = [(name, Arguments()) for name in self.methods if name in getattr(target, "__dict__", ())]
        listed = []
        for name, given in calls + looks:
            values = [given.get(each.name, each.default) for each in self.methods[name]]
            count = max((n + 1 for n, each in enumerate(self.methods[name]) if each.name in given), default=0)
            listed.append([name, *written(values[:count])])
        return {"name": case_name("example", place), "args": written(arguments), "calls": listed}
