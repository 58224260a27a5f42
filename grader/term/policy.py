"""The `--policy` file: when work is due, and what each day after that costs."""

import re
import zoneinfo
from datetime import datetime, timedelta, tzinfo
from fractions import Fraction
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, inspect

from grader.errors import GradeError, LocatedError, nearest
from grader.inputs.node import Node, SpecError
from grader.spec.convert import convert
from grader.spec.nodes import parse
from grader.submissions.times import both_readings, read_time

MAX_BYTES = 2_000_000
EXEMPT = "exempt"
_DAY = timedelta(days=1)


class Deadline(Struct, frozen=True, order=True):
    """Work is on time through the whole minute or second that begins at `start`, which is in UTC."""

    start: datetime
    length: timedelta


class Extension(Struct, frozen=True):
    student: str
    place: str
    # None for a student who is never charged.
    deadline: Deadline | None


class Policy(Struct, frozen=True):
    due: Deadline
    # The file's `timezone`, or else the offset that `due` was written with.
    zone: tzinfo
    has_timezone: bool
    grace: timedelta
    percent_per_day: Fraction
    max_days: int | None
    extensions: list[Extension]

    def days_late(self, submitted: datetime, deadline: Deadline) -> int:
        """The days begun since the deadline. Each ends at its time on the clock, so it may have 23 or 25 hours."""
        if submitted < deadline.start + deadline.length + self.grace:
            return 0
        clock = deadline.start.astimezone(self.zone).replace(tzinfo=None)
        days = max(1, (submitted - deadline.start) // _DAY)
        while submitted >= both_readings(clock + days * _DAY, self.zone)[-1] + deadline.length:
            days += 1
        return days

    def percent(self, days: int) -> Fraction:
        """How much of what was earned is taken."""
        is_too_late = self.max_days is not None and days > self.max_days
        return Fraction(100) if is_too_late else min(Fraction(100), days * self.percent_per_day)

    def shown(self, deadline: Deadline) -> str:
        """Its last second that is on time."""
        last = deadline.start + deadline.length - timedelta(seconds=1)
        return last.astimezone(self.zone).strftime("%Y-%m-%d %H:%M:%S %Z")


class _Written(Struct):
    due: str
    timezone: str = ""
    grace_minutes: Annotated[float, Meta(ge=0, le=100_000)] = 0
    percent_per_day: str = "0"
    max_days: Annotated[int, Meta(ge=0)] | None = None
    extensions: dict[str, str] | None = None


def read_policy(path: Path) -> Policy:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise GradeError(f"{path} is larger than {MAX_BYTES:,} bytes, the limit for a policy")
    if all(line.startswith(b"#") for line in filter(None, map(bytes.strip, data.splitlines()))):
        raise GradeError(f"{path} is empty; a policy needs `due` and `timezone`")
    try:
        return _policy(path, parse(data))
    except SpecError as error:
        raise LocatedError(f"{path}:{error.line}", str(error)) from None


def _policy(path: Path, root: Node) -> Policy:
    written: _Written = convert(root, inspect.type_info(_Written), "the policy")
    nodes = root.value
    named_zone = _zone(nodes["timezone"]) if written.timezone else None
    due, offset = _deadline(nodes["due"], named_zone)
    extensions = []
    for student, node in nodes["extensions"].value.items() if written.extensions else ():
        deadline = None if node.text.strip().lower() == EXEMPT else _deadline(node, named_zone)[0]
        if deadline and deadline.start + deadline.length <= due.start:
            raise SpecError(node.line, f"the extension of `{student}` to {node.text} is before `due`, {written.due}")
        extensions.append(Extension(str(student), f"{path}:{student.node.line}", deadline))
    percent = Fraction(0) if written.percent_per_day == "0" else _percent(nodes["percent_per_day"])
    grace = timedelta(minutes=written.grace_minutes)
    return Policy(due, named_zone or offset, bool(named_zone), grace, percent, written.max_days, extensions)


def _zone(node: Node) -> tzinfo:
    """An abbreviation is refused: CST is three zones, and EST knows no summer time."""
    text = (node.text or "").strip()
    names = {name.lower(): name for name in zoneinfo.available_timezones() if "/" in name or name == "UTC"}
    if not names:
        raise SpecError(node.line, "this computer has no list of time zones; install one with `pip install tzdata`")
    key = text.lower().replace(" ", "_")
    if key in names:
        return zoneinfo.ZoneInfo(names[key])
    cities = {name.rpartition("/")[2]: name for name in sorted(names, reverse=True) if not name.startswith("etc/")}
    near = cities.get(key) or nearest(key, names, likeness=0.8)
    advice = f"did you mean `{names[near]}`?" if near else "name one by its city, as in America/Chicago, or write UTC"
    raise SpecError(node.line, f"`{text[:60]}` is not the name of a time zone; {advice}")


def _deadline(node: Node, zone: tzinfo | None) -> tuple[Deadline, tzinfo]:
    """With the offset or zone that it was read in."""
    text = (node.text or "")[:80]
    if not (time := read_time(text)):
        raise SpecError(node.line, f"`{text}` is not plainly a time; write it as 2027-02-01 23:59, with the year first")
    if not (zone := time.start.tzinfo or zone):
        raise SpecError(node.line, f"where is it {text}? Add a line such as `timezone: America/Chicago`")
    instants = time.instants(zone)
    if not instants:
        raise SpecError(node.line, f"there is no {text} in {zone}, since the clocks go forward; choose another time")
    # A date alone lasts to the end of the day, even if its last hour comes twice.
    if len(instants) > 1 and time.has_clock:
        choices = "` or `".join(each.astimezone(zone).isoformat(" ", "minutes") for each in instants)
        raise SpecError(node.line, f"{text} comes twice in {zone}, since the clocks go back; write `{choices}`")
    return Deadline(instants[-1], time.length), zone


def _percent(node: Node) -> Fraction:
    text = (node.text or "").strip()
    match = re.fullmatch(r"(\d{1,3}(?:[.,]\d{0,20})?|\.\d{1,20})\s*(%?)", text)
    if not match or (percent := Fraction(match[1].replace(",", "."))) > 100:
        raise SpecError(node.line, f"`percent_per_day` should be a number from 0 to 100, not `{text[:60]}`")
    if 0 < percent < 1 and not match[2]:
        raise SpecError(node.line, f"`percent_per_day` is {text}; write {float(percent * 100):g}% or {text}%")
    return percent
