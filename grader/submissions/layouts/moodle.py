"""A Moodle assignment's download: `<name>_<number>_assignsubmission_<plugin>`, as a folder or as a file's prefix.

The name and number are a participant's or a team's. Only the grading worksheet can tell which.
"""

import re
from collections import Counter

from grader.submissions.layouts.common import Claim, Division, Owner, gather, is_date, tops
from grader.submissions.listing import Listing

# The default team has no number.
_FULL = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z0-9]+(?:_?/|_(?P<file>.+)|_?)", re.DOTALL)
_SHORT = re.compile(r"(?P<name>[^_]+)_(?P<id>[1-9]\d*)_?/")


def read(path: str, listing: Listing) -> Division:
    matches = filter(None, map(_FULL.fullmatch, tops(listing)))
    claims = {match.string: Claim(_owner(match), match["file"] or _whole_name(match.string)) for match in matches}
    return gather(path, listing, claims)


def _owner(match: re.Match[str]) -> Owner:
    return Owner(match["name"] or match["id"] or match.string, match["id"] or "", "moodle")


def _whole_name(top: str) -> str:
    """A file with no name after the prefix keeps the prefix."""
    return "" if top.endswith("/") else top


def read_short(path: str, listing: Listing) -> Division:
    """Some releases name a folder `<name>_<number>` alone. Most folders must then be so, with a full name."""
    folders = [top for top in tops(listing) if top.endswith("/")]
    matches = list(filter(None, map(_SHORT.fullmatch, folders)))
    if 2 * sum(" " in match["name"] or match["name"] == "Participant" for match in matches) < len(folders):
        return Division([], listing)
    uses = Counter(match["id"] for match in matches)
    # A number that two people have is an attempt, a section or a year. Then none of the numbers is an id.
    are_ids = len(uses) == len(matches) and not all(map(is_date, uses))
    claims = {}
    for match in matches:
        name, top = match["name"], match.string
        claims[top] = Claim(Owner(name, match["id"], "moodle") if are_ids else Owner(name, place=top))
    return gather(path, listing, claims)
