"""What every layout shares."""

import os
import re
from collections.abc import Callable, Iterable

from msgspec import Struct

from grader.records.result import IdSystem
from grader.submissions.entry import Entry
from grader.submissions.listing import Listing

_YEAR, _MONTH, _DAY = r"20[1-4]\d", r"(0[1-9]|1[0-2])", r"(0[1-9]|[12]\d|3[01])"
_DATE = re.compile(rf"{_YEAR}{_MONTH}{_DAY}(\d{{4}}|\d{{6}})?|({_DAY}{_MONTH}|{_MONTH}{_DAY}){_YEAR}")


class Division(Struct):
    """The students that a layout found, and the files that are not theirs."""

    entries: list[Entry]
    rest: Listing


# From the path to show for a class, and its files.
Layout = Callable[[str, Listing], Division]


class Owner(Struct, frozen=True):
    """Whose a file is. Files go together only if every field is equal."""

    name: str
    id: str = ""
    id_system: IdSystem = ""
    # Keeps apart those whom the other fields do not.
    place: str = ""


class Claim(Struct, frozen=True):
    """The owner of a file or folder at the top of a class, and their own name for it: none for their own folder."""

    owner: Owner
    name: str = ""
    flagged_late: bool = False


def tops(listing: Listing) -> list[str]:
    """What is at the top of a class. A folder's name ends in /."""
    return list(dict.fromkeys(map(top_of, listing)))


def top_of(path: str) -> str:
    return "".join(path.partition("/")[:2])


def folders(listing: Listing) -> dict[str, Listing]:
    """The files in each folder at the top, by its name with the /."""
    found: dict[str, Listing] = {}
    for path, file in listing.items():
        if (top := top_of(path)).endswith("/"):
            inside = found.setdefault(top, {})
            if path != top:
                inside[path.removeprefix(top)] = file
    return found


def without(listing: Listing, taken: Iterable[str]) -> Listing:
    """The listing less these files and folders at its top."""
    taken = set(taken)
    return {path: file for path, file in listing.items() if top_of(path) not in taken}


def is_date(digits: str) -> bool:
    return bool(_DATE.fullmatch(digits))


def gather(path: str, listing: Listing, claims: dict[str, Claim]) -> Division:
    """An entry for each owner, from the claims on what is at the top of the listing."""
    entries: dict[Owner, Entry] = {}
    for name, file in listing.items():
        top = top_of(name)
        if claim := claims.get(top):
            owner = claim.owner
            if owner not in entries:
                where = os.path.join(path, top.removesuffix("/"))
                entries[owner] = Entry(owner.name, owner.id, where, {}, id_system=owner.id_system)
            entries[owner].flagged_late |= claim.flagged_late
            if own := claim.name + name.removeprefix(top):
                entries[owner].add(own, file, os.path.join(path, name))
    return Division(list(entries.values()), without(listing, claims))
