"""Words for the lines on which a small change would mend a submission. The change itself is never told."""

from pathlib import PurePath

from grader.records.failure import Location
from grader.records.result import Result


def change_sentence(result: Result) -> str:
    """Empty if no such change is known."""
    places = result.changed_lines
    if not places:
        return ""
    has_unseen = result.public_only or any(case.kind == "hidden" for case in result.cases)
    effect = f"would make every {'visible test' if has_unseen else 'test'} pass"
    first, last = places[0], places[-1]
    if len(places) == 1:
        return f"One change {_where(result, first, f'line {first.line}')} {effect}"
    if (first.file, first.cell) != (last.file, last.cell):
        both = " and ".join(_where(result, place, f"line {place.line}", names_file=True) for place in places)
        return f"Two changes, {both}, {effect}"
    low, high = sorted((first.line, last.line))
    lines = f"line {low}" if low == high else f"lines {low} and {high}"
    return f"Two changes, {_where(result, first, lines)}, {effect}"


def _where(result: Result, place: Location, lines: str, *, names_file: bool = False) -> str:
    if place.cell:
        return f"in cell {place.cell}, {lines}"
    is_main = not names_file and PurePath(result.submission).name == PurePath(place.file).name
    return f"on {lines}" if is_main else f"in {place.file}, {lines}"


def changed_sources(result: Result) -> list[str]:
    """Each of those lines once, after its number."""
    places = sorted(set(result.changed_lines), key=lambda place: (place.file, place.cell or 0, place.line))
    return [f"{place.line} | {place.source}" for place in places]
