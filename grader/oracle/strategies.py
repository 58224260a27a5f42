"""Hypothesis strategies, derived from a spec's declarations."""

import inspect
from contextlib import suppress
from typing import Any

import numpy as np
from hypothesis import HealthCheck, Phase, given, reject, seed, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from hypothesis.internal.conjecture import providers

from grader.oracle.clues import Clues
from grader.oracle.dealer import Dealer, Tier, significant
from grader.oracle.kinds import Maker
from grader.oracle.reference import Reference
from grader.oracle.texts import alphabet_of
from grader.spec import domain, model
from grader.spec.model import Input

# Hypothesis mixes in literals from every module outside site-packages, so that the same seed would give
# other inputs in an editable install. It has no setting for this.
providers.is_local_module_file = lambda path: False  # type: ignore[attr-defined,assignment]

SETTINGS = settings(database=None, deadline=None, derandomize=False, suppress_health_check=list(HealthCheck))
EXTRA_LENGTH = 4


def _values(declared: Input, known: dict[str, Any], clues: Clues) -> st.SearchStrategy[Any]:
    def sized(length: model.Length) -> dict[str, Any]:
        low, high = domain.span(length, known)
        return {"min_size": low, "max_size": min(high, low + EXTRA_LENGTH)}

    match declared:
        case model.Integer():
            return st.integers(*domain.limits(declared, known))
        case model.Count():
            low, high = domain.limits(declared, known)
            return st.integers(low, min(high, low + 10))
        case model.Real():
            return _reals(*domain.limits(declared, known))
        case model.Boolean():
            return st.booleans()
        case model.Choice():
            return st.sampled_from(declared.options)
        case model.Text():
            return st.lists(st.sampled_from(alphabet_of(declared, clues)), **sized(declared.length)).map("".join)
        case model.Array():
            return _arrays(declared, known)
        case model.List():
            items = st.lists(
                _values(declared.of, known, clues),
                unique_by=repr if declared.distinct else None,
                **sized(declared.length),
            )
            return items.map(sorted) if declared.sorted else items
        case model.Tuple():
            return st.tuples(*(_values(part, known, clues) for part in declared.items))
        case model.Record():
            return st.fixed_dictionaries({key: _values(part, known, clues) for key, part in declared.fields.items()})
        case model.Dict():
            return st.dictionaries(
                _values(declared.keys, known, clues), _values(declared.values, known, clues), **sized(declared.length)
            )
    raise AssertionError(declared)


def _reals(low: float, high: float) -> st.SearchStrategy[float]:
    """Short decimals on a grid: left to itself, Hypothesis favours floats too small to matter."""
    step = significant((high - low) / 2000, 1) or 1
    ticks = st.integers(int(low / step), int(high / step))
    return ticks.map(lambda tick: min(max(significant(tick * step, 12), low), high))


def _arrays(declared: model.Array, known: dict[str, Any]) -> st.SearchStrategy[Any]:
    shape = [domain.span(length, known)[0] for length in declared.shape]
    low, high = domain.limits(declared, known)
    kinds: list[st.SearchStrategy[Any]] = [] if declared.dtype == "int" else [_reals(low, high)]
    if declared.dtype != "float" and np.ceil(low) <= high:
        kinds.insert(0, st.integers(int(np.ceil(low)), int(np.floor(high))))
    size = int(np.prod(shape))
    # A large array repeats a short draw, which is all that Hypothesis has room for.
    flat = st.one_of([st.lists(kind, min_size=min(size, 40), max_size=min(size, 40)) for kind in kinds])
    return flat.map(lambda items: domain.delivered(declared, np.resize(np.array(items), shape)))


def inputs(reference: Reference, tiers: list[Tier]) -> st.SearchStrategy[list[Any]]:
    """Small inputs drawn value by value; or, given tiers, a seed drawn for `kinds` to fill from."""
    problem, clues = reference.problem, reference.clues

    @st.composite
    def arguments(draw: st.DrawFn) -> list[Any]:
        def custom(name: str, known: dict[str, Any]) -> Any:
            make = reference.strategies[name]
            wanted = inspect.signature(make).parameters
            return draw(make(**{key: value for key, value in known.items() if key in wanted}))

        try:
            if tiers:
                dealer = Dealer(draw(st.binary(min_size=8, max_size=8)).hex())
                return Maker(problem, dealer, dealer.random.choice(tiers), clues).arguments(custom)
            known: dict[str, Any] = {
                name: draw(st.integers(allowed.min, min(allowed.max, allowed.min + 2)))
                for name, allowed in problem.dimensions.items()
            }
            for name, declared in problem.inputs.items():
                is_custom = isinstance(declared, model.Custom)
                known[name] = custom(name, known) if is_custom else draw(_values(declared, known, clues))
        except domain.Outside:
            reject()
        return [known[name] for name in problem.inputs]

    return arguments()


def examples(strategy: st.SearchStrategy[list[Any]], count: int, label: str) -> list[list[Any]]:
    drawn: list[list[Any]] = []

    @seed(label)
    @settings(SETTINGS, max_examples=count, phases=[Phase.generate])
    @given(strategy)
    def collect(arguments: list[Any]) -> None:
        drawn.append(arguments)

    with suppress(Unsatisfiable):
        collect()
    return drawn
