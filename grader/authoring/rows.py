"""What is graded, or is not, in the rows of a table, that the instructor may not have meant."""

from collections.abc import Iterator

from grader.records.exercise import Exercise
from grader.reference.numbering import is_numbered
from grader.suites.answers import TIED
from grader.values import unpack
from grader.values.literals import abridged
from grader.values.tables import labels_of, tables_in


def remarks_on_rows(exercise: Exercise) -> Iterator[str]:
    if tied := exercise.dropped.get(TIED):
        yield (
            f"{tied} inputs are left out because their answer depends on the order of tied rows, which pandas does "
            "not promise. If the statement settles such ties, test them: sort by a second key, or with `kind='stable'`"
        )
    tables = (table for test in exercise.suite.all_tests for _, table in tables_in(unpack(test.expected)))
    if numbered := next(filter(is_numbered, tables), None):
        yield (
            f"the answer's row labels, such as {abridged(labels_of(numbered))}, are graded, so the statement must say "
            "what they are. To leave them free, end the reference with `.reset_index(drop=True)`"
        )
