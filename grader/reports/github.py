"""What GitHub Actions adds to the log: annotations, a step summary and outputs."""

import os
import re
import sys
from pathlib import Path

from msgspec.structs import replace

from grader.records.result import Result
from grader.reports import terminal
from grader.reports import text as words
from grader.reports.change import change_sentence, changed_sources
from grader.reports.text import emit, explanation, one_line, points, printable

# GitHub's own limits.
MAX_ANNOTATIONS = 10
MAX_MESSAGE = 4000
MAX_SUMMARY_BYTES = 900_000


def report(results: list[Result], unassigned: list[str]) -> None:
    """The terminal's report, and all that goes with it."""
    # The log is defused too; the fence is a second lock, with a key that no student code has seen.
    token = os.urandom(16).hex()
    emit(f"::stop-commands::{token}\n", sys.stdout, raw=True)
    terminal.show(results, unassigned)
    failures = [result for result in results if not words.is_fine(result)]
    emit("\n".join([f"::{token}::", *map(_annotation, failures[:MAX_ANNOTATIONS])]) + "\n", sys.stdout, raw=True)
    total, most = points(words.total_of(results)), points(sum(result.max_score for result in results))
    _append("GITHUB_STEP_SUMMARY", summary(results))
    _append("GITHUB_OUTPUT", f"score={total}\nmax-score={most}\n")


def report_no_score(reason: str) -> None:
    """For when nothing could be graded. The annotation is the log's copy too."""
    reason = printable(reason)[:MAX_MESSAGE]
    emit("::error title=There is no score::" + _escaped(reason, "%\n") + "\n", sys.stdout, raw=True)
    _append("GITHUB_STEP_SUMMARY", "\n".join(["## There is no score", "", *_fenced(reason), ""]))


def _append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        with open(path, "a", encoding="utf-8") as file:
            file.write(text)


def _annotation(result: Result) -> str:
    location, title = (
        result.suspect or result.location,
        f"{result.problem}: {words.verdict_of(result).lower()}, {words.score_of(result)}",
    )
    path = Path(result.submission)
    if location and not path.as_posix().endswith(location.file):  # the line is in a helper module
        path = next((folder / location.file for folder in path.parents if (folder / location.file).is_file()), path)
    fields = {}
    if path.is_file():
        fields["file"] = Path(os.path.relpath(path, os.environ.get("GITHUB_WORKSPACE") or ".")).as_posix()
        if location and not location.cell:
            fields["line"] = str(location.line)
    fields["title"] = f"{title} ({location})" if location and location.cell else title
    parameters = ",".join(f"{key}={_escaped(one_line(value), '%:,')}" for key, value in fields.items())
    return f"::error {parameters}::" + _escaped(explanation(result)[:MAX_MESSAGE], "%\n")


def _escaped(text: str, characters: str) -> str:
    return words.defused(text).translate({ord(character): f"%{ord(character):02X}" for character in characters})


def summary(results: list[Result]) -> str:
    """Markdown, in which students' text is either escaped or inside a fence."""
    sections, size = list[str](), 0
    for result in sorted(results, key=words.is_fine):
        icon = {"passed": "✅", "unmarked": "📝"}.get(result.status, "❌")
        lines = [f"## {icon} {_inline(f'{result.problem}: {result.title}')}: {words.score_of(result)}", ""]
        lines += [_inline(result.submission), ""]
        if change := change_sentence(result):
            lines += [f"**{_inline(change)}:**", "", *_fenced(printable("\n".join(changed_sources(result)))), ""]
        if result.cases:
            lines += ["| | case | points |", "|---|---|--:|"]
            for case in result.cases:
                score = f"{points(case.score)}/{points(case.max_score)}"
                lines.append(f"| {'✓' if case.ok else '✗'} | {_inline(words.name_of(case))} | {score} |")
        if details := explanation(replace(result, changed_lines=[])):
            lines += ["", *_fenced(details)]
        section = "\n".join(lines) + "\n"
        size += len(section.encode())
        if size > MAX_SUMMARY_BYTES:
            sections.append(f"{len(results) - len(sections)} more results are in the log.\n")
            break
        sections.append(section)
    if results[0].public_only:
        sections.append(words.PUBLIC_ONLY + "\n")
    return "\n".join(sections)


def _fenced(text: str) -> list[str]:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return [fence + "text", text, fence]


def _inline(text: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", one_line(text))
