"""Finds the student that a marks file or a policy names."""

import re
from collections import defaultdict
from collections.abc import Mapping

from grader.errors import LocatedError, nearest
from grader.records.result import Result
from grader.reports.gradebooks.names import keys_of, name_key
from grader.reports.gradebooks.people import id_key
from grader.reports.text import by_student, folded, labels_of, one_line


class Students:
    """One may go by name, id or email, or as in the run's table."""

    def __init__(self, results: list[Result], other_names: Mapping[str, list[str]] | None = None) -> None:
        """`other_names` are those that a gradebook has for each `student_key`."""
        students = by_student(results)
        self._labels = {id(each): label for own, label in zip(students, labels_of(students)) for each in own}
        self._exactly: dict[str, dict[int, list[Result]]] = defaultdict(dict)
        self._loosely: dict[str, dict[int, list[Result]]] = defaultdict(dict)
        for own in students:
            first = own[0]
            others = (other_names or {}).get(first.student_key, [])
            names = [first.student, first.student_id, first.email, self._labels[id(first)], *others]
            names += [f"{first.student} ({first.student_id})", f"{first.student} ({first.submission})"]
            for name in filter(None, names):
                self._exactly[folded(one_line(name))][id(own)] = own
            for key in filter(
                None, [name_key(first.student), *map(id_key, [first.student, first.student_id, *others])]
            ):
                self._loosely[key][id(own)] = own

    def label(self, result: Result) -> str:
        """One that `named` takes for this student alone."""
        label = self._labels[id(result)]
        return label if len(self._exactly[folded(one_line(label))]) == 1 else f"{label} ({result.submission})"

    def has(self, name: str) -> bool:
        return bool(self._found(name))

    def named(self, name: str, place: str) -> list[Result]:
        """Their results. Raises an error at this place unless just one student goes by the name."""
        found = self._found(name)
        if not found and re.fullmatch(r"\d[.,]\d+E\+\d+", name, re.IGNORECASE):
            message = f"a spreadsheet has rounded this id to {name}; give the student's name in its place"
            raise LocatedError(place, message)
        if not found:
            near = nearest(name, dict.fromkeys(self._labels.values()))
            advice = f"; did you mean `{near}`?" if near else ""
            raise LocatedError(place, f"there is no student `{name}` in this run{advice}")
        if len(found) > 1:
            choices = "` or `".join(self.label(own[0]) for own in found)
            raise LocatedError(place, f"`{name}` could be several students; write `{choices}`")
        return found[0]

    def _found(self, name: str) -> list[list[Result]]:
        found = self._exactly.get(folded(name)) or self._loosely.get(id_key(name)) or self._loosely.get(name_key(name))
        if not found:  # Canvas runs the words of a name together
            found = {
                key: own
                for joined in keys_of(name)
                for key, own in self._loosely.get(joined, {}).items()
                if own[0].id_system == "canvas"
            }
        return list(found.values())
