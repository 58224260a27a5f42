"""Which keys of a dict answer are its outputs."""

from grader.records.suite import Test
from grader.reference.reference import Reference
from grader.values import Raises, unpack


def output_keys(reference: Reference, tests: list[Test]) -> list[str]:
    """Those that the spec names, or else those of every answer. None, if the answers are not such dicts."""
    problem = reference.problem
    answers = [answer for test in tests if not isinstance(answer := unpack(test.expected), Raises)]
    dicts = [answer for answer in answers if isinstance(answer, dict)]
    if not dicts:
        return []
    if problem.has_several_outputs:
        if len(dicts) < len(answers):
            message = "the reference returns its `outputs` now as a dict and now as a tuple; keep to one"
            raise reference.spec.error(message, "outputs")
        return list(problem.outputs)
    keys = list(dicts[0])
    is_record = len(dicts) == len(answers) and all(answer.keys() == dicts[0].keys() for answer in dicts)
    return keys if is_record and not problem.outputs and all(type(key) is str for key in keys) else []
