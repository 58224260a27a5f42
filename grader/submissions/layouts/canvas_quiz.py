"""A Canvas quiz's download: `<name><user id>_question_<question id>_<attachment id>_<file>`, all in one folder."""

import re
from collections import Counter

from grader.submissions.layouts.canvas import gather_uploads, upload_stem
from grader.submissions.layouts.common import Claim, Division, Owner, tops
from grader.submissions.listing import Listing

_UPLOAD = re.compile(
    r"(?P<name>[-\w\x80-\U0010ffff]*?)(?P<id>[1-9]\d*)_question_\d+_(?P<attachment>\d{3,})_(?P<file>.+)", re.DOTALL
)
# An assignment's upload, which the student happened to call something like hw1_question_2_100_a.py.
_ASSIGNMENT = re.compile(r"_\d+_\d+_")


def read(path: str, listing: Listing) -> Division:
    matches = [match for match in map(_UPLOAD.fullmatch, tops(listing)) if match]
    # Canvas gives each file a number, so hw1_question_2_2024_ann.py and hw1_question_2_2024_ben.py are not its work.
    files = {(match["name"], match["id"], match["attachment"], upload_stem(match["file"])) for match in matches}
    uses = Counter(file[:3] for file in files)
    claims = {
        match.string: Claim(_owner(match["name"], match["id"]), match["file"])
        for match in matches
        if uses[match["name"], match["id"], match["attachment"]] == 1 and not _ASSIGNMENT.search(match["name"])
    }
    return gather_uploads(path, listing, claims)


def _owner(name: str, digits: str) -> Owner:
    # Only ASCII is left of the name, which may be nothing.
    return Owner(name.strip("_-") or digits, digits, "canvas_quiz", place=name)
