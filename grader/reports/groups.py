"""Students who give the same wrong answers or need the same change, and what staff are shown of them."""

from grader.records.failure import Location
from grader.records.result import Result

_Key = tuple[str, str, str]


def groups_of(results: list[Result]) -> list[list[Result]]:
    """Failed results, the largest group first. A student who has something in common with two groups joins them."""
    failed = [result for result in results if result.status == "failed" and not _is_failed_by_hand(result)]
    parents: dict[_Key, _Key] = {}

    def root(key: _Key) -> _Key:
        while (parent := parents.get(key, key)) != key:
            parents[key] = parents.get(parent, parent)
            key = parent
        return key

    for result in failed:
        if result.change_key:
            parents[root(_answers(result))] = root((result.problem, "change", result.change_key))
    groups: dict[_Key, list[Result]] = {}
    for result in failed:
        groups.setdefault(root(_answers(result)), []).append(result)
    return sorted(groups.values(), key=len, reverse=True)


def _is_failed_by_hand(result: Result) -> bool:
    return result.mark is not None and result.automatic_score is None


def _answers(result: Result) -> _Key:
    return result.problem, "answers", result.behaviour


def member_to_show(group: list[Result]) -> Result:
    """One whose faulty line is known, if there is one."""
    return min(group, key=lambda result: (not result.changed_lines, not result.suspect))


def description(group: list[Result]) -> str:
    """What they have in common, with a hint if they all got it."""
    member = member_to_show(group)
    shared = [hint for hint in member.hints if all(hint in result.hints for result in group)][:1]
    if all(result.behaviour == member.behaviour for result in group):
        return " ".join([member.behaviour, *shared])
    is_one_change = all(result.change_key == member.change_key for result in group)
    common = "They need the same change." if is_one_change else "They need the same change or give the same answers."
    return " ".join([common, *shared, f"One of them: {member.behaviour}"])


def code_lines(result: Result) -> list[tuple[str, str, bool]]:
    """Each line's number or place, its text, and whether it is marked. Marked lines outside the excerpt come last."""
    raised = result.counterexample.traceback[-1:] if result.counterexample else []
    marked: list[Location] = result.changed_lines or ([result.suspect] if result.suspect else raised)
    places = {(place.file, place.cell, place.line): place for place in marked}
    lines = []
    if excerpt := result.excerpt:
        for number, text in enumerate(excerpt.lines, excerpt.first_line):
            lines.append((str(number), text, places.pop((excerpt.file, excerpt.cell, number), None) is not None))
    return lines + [(str(place), place.source, True) for place in places.values()]
