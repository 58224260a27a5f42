"""A Canvas assignment's download: `<name>[_LATE]_<user id>_<attachment id>_<file>`, all in one folder."""

import re
from collections import Counter, defaultdict

from msgspec import Struct

from grader.submissions.layouts.common import Claim, Division, Owner, gather, is_date, tops
from grader.submissions.listing import Listing, is_code
from grader.submissions.spelling import before_resubmission

# Canvas keeps Ruby's word characters, which take in combining marks and joiners as Python's do not.
_NAME = r"[-\w\x80-\U0010ffff]*?"
_FILE = r"_(?:(?P<attachment>[1-9]\d*)_(?P<file>.+)|(?P<text>(?:text|link)\.html))"
_ANONYMOUS = re.compile(rf"(?P<late>late_)?(?P<name>anon_[a-z0-9]{{5}}){_FILE}", re.IGNORECASE | re.DOTALL)
_NAMED = re.compile(rf"(?P<name>{_NAME})(?P<late>_late)?_(?P<id>[1-9]\d*){_FILE}", re.IGNORECASE | re.DOTALL)
# A name that ends in a number, as in team_1_4821_990133_hw.py.
_NUMBERED = re.compile(rf"(?P<name>{_NAME}_\d\d?)(?P<late>_late)?_(?P<id>[1-9]\d\d+){_FILE}", re.IGNORECASE | re.DOTALL)
# The work's name and number where a person's would be, as in lab_3_1001_ann.py.
_WORK = re.compile(
    r"(hw|homework|lab|assignment|problem|pset|ps|ex|exercise|project|week|quiz|task|submission)\d*_(\d\d?|20\d\d)_",
    re.IGNORECASE,
)


class _Upload(Struct, frozen=True):
    claim: Claim
    attachment: str


def read(path: str, listing: Listing) -> Division:
    uploads = _numbered_once({top: upload for top in tops(listing) if (upload := _parsed(top))})
    if not _is_download(list(uploads.values())):
        return Division([], listing)
    return gather_uploads(path, listing, {top: upload.claim for top, upload in uploads.items()})


def gather_uploads(path: str, listing: Listing, claims: dict[str, Claim]) -> Division:
    """Gathers each student's files, and undoes the renaming of those that were uploaded again."""
    reading = gather(path, listing, claims)
    for entry in reading.entries:
        for old, names in before_resubmission(entry.files).items():
            file, shown = entry.files.pop(old), entry.shown.pop(old)
            for name in names:
                entry.add(name, file, shown)
    return reading


def upload_stem(name: str) -> str:
    """The same for an upload and for what lies beside it once it is unpacked, converted or downloaded again."""
    return re.sub(r"( ?\(\d+\)| (- )?[Cc]opy( \d+)?)+\Z", "", re.split(r"[./]", name)[0])


def _parsed(top: str) -> _Upload | None:
    match = _ANONYMOUS.fullmatch(top)
    if match:
        owner = Owner(match["name"])
    else:
        match = _NUMBERED.fullmatch(top)
        if not match or (match["attachment"] and int(match["attachment"][:30]) < int(match["id"][:30])):
            match = _NAMED.fullmatch(top)
        if not match or _WORK.match(top):
            return None
        owner = Owner(match["name"] or match["id"], match["id"], "canvas")
    return _Upload(Claim(owner, match["file"] or match["text"], bool(match["late"])), match["attachment"] or "")


def _numbered_once(uploads: dict[str, _Upload]) -> dict[str, _Upload]:
    """Canvas gives each file a number, so cs_1_2024_ann.py and cs_1_2024_ben.py are not one student's uploads."""
    stems = defaultdict(set)
    for each in uploads.values():
        stems[each.claim.owner, each.attachment].add(upload_stem(each.claim.name))
    return {
        top: each
        for top, each in uploads.items()
        if not each.attachment or len(stems[each.claim.owner, each.attachment]) == 1
    }


def _is_download(uploads: list[_Upload]) -> bool:
    """Whether the numbers behave as Canvas's do in at least half of the names, so that a stray file does no harm."""
    names, code = defaultdict(set), Counter(each.claim.owner for each in uploads if is_code(each.claim.name))
    for each in uploads:
        names[each.claim.owner.id].add(each.claim.owner.name)
    numbers = {each.attachment for each in uploads}
    if len(numbers) == 1 and numbers != {""} and len({each.claim.owner for each in uploads}) > 1:
        return False

    def is_sound(upload: _Upload) -> bool:
        user, attachment = upload.claim.owner.id, upload.attachment
        shared = bool(user) and len(names[user]) > 1
        # fall_2027_1001_ann.py and fall_2027_1002_ben.py
        is_label = code[upload.claim.owner] > 1 and bool(re.fullmatch(r"\d|20[1-4]\d", user))
        return not (shared or is_label or is_date(user) or is_date(attachment) or len(attachment) in (1, 2))

    return 2 * sum(map(is_sound, uploads)) >= len(uploads)
