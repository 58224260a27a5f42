"""What a suite was made from, in a form that shows cheaply whether it has changed."""

import hashlib
import os
from pathlib import Path
from typing import Literal

from msgspec import Struct

# `source` files are the instructor's, and travel with the spec. The other kinds only say when to build again:
# a `file` that was in a listed folder, a folder's `names`, and the `presence` of a path.
Kind = Literal["source", "file", "names", "presence"]


class Dependency(Struct, frozen=True, array_like=True):
    path: str
    kind: Kind
    digest: str

    @classmethod
    def on(cls, path: str, kind: Kind) -> "Dependency":
        """The dependency as things stand now."""
        return cls(path, kind, _digest(path, kind))

    def has_changed(self) -> bool:
        return _digest(self.path, self.kind) != self.digest


def _digest(path: str, kind: Kind) -> str:
    if kind == "presence":
        return f"exists: {os.path.exists(path)}, is a folder: {os.path.isdir(path)}"
    try:
        data = ascii(sorted(os.listdir(path))).encode() if kind == "names" else Path(path).read_bytes()
    except OSError:
        return ""
    return hashlib.sha256(data).hexdigest()
