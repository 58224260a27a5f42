"""JUnit XML, within the Jenkins schema, which GitLab also reads."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.records.result import Result
from grader.reports.base import Report
from grader.reports.text import explanation, located, one_line, points


class Writer(Report):
    opening = b"<?xml version='1.0' encoding='utf-8'?>\n<testsuites tests="

    def contents(self, results: list[Result], unassigned: list[str]) -> bytes:
        return _as_junit(results)


def _as_junit(results: list[Result]) -> bytes:
    root, seen = Element("testsuites"), Counter[str]()
    for result in results:
        # GitLab keeps only the first of two cases with one name, and students can share a name.
        name = _text(f"{result.problem}.{result.student}")
        seen[name] += 1
        _add_suite(root, result, name if seen[name] == 1 else f"{name} ({seen[name]})")
    _count(root)
    indent(root)
    return tostring(root, encoding="utf-8", xml_declaration=True) + b"\n"  # type: ignore[no-any-return]


def _add_suite(root: Element, result: Result, name: str) -> None:
    suite = SubElement(root, "testsuite", name=name)
    properties = SubElement(suite, "properties")
    facts = {"status": result.status, "score": points(result.score), "max_score": points(result.max_score)}
    for key, value in (facts | {"seed": str(result.seed)}).items():
        SubElement(properties, "property", name=key, value=value)
    details = explanation(result).replace("[[ATTACHMENT", "[ [ATTACHMENT")
    if not result.cases:
        case = SubElement(suite, "testcase", classname=name, name="submission")
        if result.status == "unmarked":
            SubElement(case, "skipped", message=_text(result.message or "to be marked"))
        else:
            kind = "error" if result.status == "not_graded" else "failure"
            SubElement(case, kind, type=result.status, message=_text(located(result))).text = details
    for each in result.cases:
        label = each.name if each.kind == "public" else f"{each.name} ({each.kind})"
        case = SubElement(suite, "testcase", classname=name, name=_text(label))
        if not each.ok:
            reason = _text(each.reason)
            failure = SubElement(case, "failure", type="failed", message=reason)
            failure.text = reason if each.kind == "hidden" else f"{reason}\n\n{details}"
    _count(suite)


def _count(element: Element) -> None:
    for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
        element.set(attribute, str(len(list(element.iter(tag)))))


def _text(text: str) -> str:
    return one_line(text).replace("[[ATTACHMENT", "[ [ATTACHMENT")
