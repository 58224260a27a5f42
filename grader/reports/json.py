"""The results as JSON, field for field."""

import msgspec

from grader.records.result import FORMAT, Result
from grader.reports.base import Report


class Writer(Report):
    opening = b'{"format":%d,"results":' % FORMAT

    def contents(self, results: list[Result], unassigned: list[str]) -> bytes:
        return msgspec.json.encode({"format": FORMAT, "results": results, "unassigned": unassigned}) + b"\n"
