"""Grades a part again with the reference's version of the wrong parts that it uses, so that a mistake costs once."""

from collections.abc import Callable, Collection

from msgspec.structs import replace

from grader.feedback.wording import listed
from grader.grading.attempt import Attempt, Borrowing
from grader.records.helper import Helper
from grader.records.result import Result
from grader.sandbox.host import HostFault


def grade_with_helpers(attempt: Callable[[Borrowing], Attempt], earlier: list[Helper]) -> Result:
    """`earlier` are the parts that this student has got wrong, and those that may be making up for one."""
    at_hand = [helper for helper in earlier if helper.source]
    own = attempt(Borrowing(suspects=frozenset(name for helper in at_hand for name in helper.names)))
    wrong = [helper for helper in _used(earlier, own.uses) if not helper.has_passed]
    lent = _with_those_they_use(_used(at_hand, own.uses), at_hand)
    result = own.result
    if result.status == "failed" and (wrong or lent):
        result = _regraded(attempt, own, wrong or lent, lent)
    return replace(result, wrong_parts_used=[helper.problem for helper in wrong])


def _regraded(attempt: Callable[[Borrowing], Attempt], own: Attempt, wrong: list[Helper], lent: list[Helper]) -> Result:
    names, parts = listed([f"`{name}`" for each in wrong for name in each.names]), listed([e.problem for e in wrong])
    first = f"mend {parts} first, since this part uses {names}"
    if not lent:
        later = ". In your instructor's run, a mistake there costs nothing here" if own.result.public_only else ""
        return _with_note(own.result, first + later)
    try:
        borrowed = replace(attempt(Borrowing(helpers=lent)).result, regraded=True)
    except HostFault:  # without its words, which that worker may have had a say in
        raise HostFault("this computer could not run it with the reference's helper") from None
    if borrowed.status == "passed":
        return _with_note(borrowed, f"this part is right, and fails only through your {names}; mend {parts}")
    still = f"{first}. With a right {names} it still fails"
    if (borrowed.score or 0) > (own.result.score or 0):
        return _with_note(borrowed, f"{still} some tests, and only those are counted here")
    explained = attempt(Borrowing()).result
    if borrowed.changed_lines and not explained.changed_lines:
        return _with_note(explained, f"{still}: look at {borrowed.changed_lines[0]}")
    return _with_note(explained, f"{still}, so then look at it again" if borrowed.cases else first)


def _used(helpers: list[Helper], names: Collection[str]) -> list[Helper]:
    return [helper for helper in helpers if any(name in names for name in helper.names)]


def _with_those_they_use(used: list[Helper], wrong: list[Helper]) -> list[Helper]:
    more = _used(wrong, {name for helper in used for name in helper.names + helper.reads})
    return used if more == used else _with_those_they_use(more, wrong)


def _with_note(result: Result, note: str) -> Result:
    return replace(result, notes=[note, *result.notes])
