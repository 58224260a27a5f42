"""Finds whose each extension is."""

from grader.errors import LocatedError
from grader.records.result import Result
from grader.reports.gradebooks.names import name_key
from grader.reports.gradebooks.people import Person, id_key
from grader.term.policy import Extension
from grader.term.students import Students


def by_student_key(
    extensions: list[Extension], results: list[Result], people: dict[str, list[Person]], everyone: list[Person]
) -> tuple[dict[str, Extension], list[Extension]]:
    """And those of people who have handed in nothing yet.

    `everyone` is in Moodle's worksheet, which knows emails and ids that its download does not. `people` are those of
    them whose work each `student_key` is: several for a team.
    """
    students = Students(results, {key: _names(found[0]) for key, found in people.items() if len(found) == 1})
    owners = {person: key for key, found in people.items() for person in found}
    listed: dict[str, set[Person]] = {}
    for person in everyone:
        for key in _keys(_names(person)):
            listed.setdefault(key, set()).add(person)
    granted: dict[str, Extension] = {}
    unused = []
    for extension in extensions:
        name, place = extension.student, extension.place
        named = listed.get(id_key(name)) or listed.get(name_key(name), set())
        absent = any(person not in owners for person in named)
        # A participant's number may be someone else's student id.
        if (len(named) > 1 and (absent or name.isdigit())) or (absent and students.has(name)):
            raise LocatedError(place, f"`{name}` could be several people in the worksheet; write an email or an id")
        if absent:
            unused.append(extension)
            continue
        if named and not students.has(name):
            raise LocatedError(place, f"`{name}` is in a team, whose members get one score; write the team's name")
        student = students.named(name, place)[0]
        if (first := granted.setdefault(student.student_key, extension)) is not extension:
            raise LocatedError(place, f"{student.student} already has an extension, at {first.place}; keep one")
    return granted, unused


def _names(person: Person) -> list[str]:
    return [person.name, person.lms_id, f"Participant {person.lms_id}", *person.institution_ids, *person.logins]


def _keys(names: list[str]) -> set[str]:
    return {name_key(names[0]), *map(id_key, names)} - {""}
