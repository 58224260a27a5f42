"""A Gradescope export: a folder for each submission, and a YAML file that says whose each is."""

import os

import msgspec
from msgspec import Struct, field

from grader.errors import GradeError
from grader.submissions.entry import Entry
from grader.submissions.layouts.common import Division, folders, without
from grader.submissions.listing import File, Listing
from grader.submissions.times import read_time

_METADATA = "submission_metadata.yml"
_ABSENT = File(0, bytes, "", f"is in {_METADATA} but not in the export")


class _Submitter(Struct, frozen=True):
    name: str = field(name=":name", default="")
    sid: str = field(name=":sid", default="")
    email: str = field(name=":email", default="")


class _Submission(Struct):
    submitters: list[_Submitter] = field(name=":submitters")
    created_at: object = field(name=":created_at", default="")


def read(path: str, listing: Listing) -> Division:
    """Each member of a group gets an entry of their own."""
    if _METADATA not in listing:
        return Division([], listing)
    submissions, inside = _submissions(os.path.join(path, _METADATA), listing[_METADATA]), folders(listing)
    entries = []
    for name, submission in submissions.items():
        files = inside.get(f"{name}/", {name: listing.get(name, _ABSENT)})
        for person in dict.fromkeys(submission.submitters or [_Submitter()]):
            sid, email = _stated(person.sid), _stated(person.email)
            entry = Entry(person.name or email or name, sid or email, os.path.join(path, name), files, email=email)
            if sid or email:
                entry.id_system = "institution" if sid else "email"
            entry.submitted = _instant(submission.created_at)
            entries.append(entry)
    return Division(entries, without(listing, [_METADATA, *submissions, *(f"{name}/" for name in submissions)]))


def _instant(value: object) -> str | None:
    """In ISO 8601. A time with no offset is not known."""
    time = read_time(value) if isinstance(value, str) else None
    return time.start.isoformat() if time and time.start.tzinfo else None


def _stated(value: str) -> str:
    return "" if value in ("null", "~") else value.strip()


def _submissions(path: str, file: File) -> dict[str, _Submission]:
    import yaml

    try:
        # The base loader reads every value as text, so an id keeps its leading zeros.
        metadata = yaml.load(file.read(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return msgspec.convert(metadata, dict[str, _Submission])
    except (yaml.YAMLError, msgspec.ValidationError) as error:
        raise GradeError(f"{path} is not as Gradescope writes it: {error}") from None
