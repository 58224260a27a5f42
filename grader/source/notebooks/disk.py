"""The student's folder as a notebook's `%%writefile` and `%cd` leave it."""

import posixpath
from collections.abc import Mapping

from grader.source.notebooks.arguments import split_options, words

# Where Colab starts a notebook.
_COLAB_HOME = "/content/"


def resolve(folder: str, path: str, start: str) -> str | None:
    """From the student's folder, the path that `path` means in `folder`; None if it leads out of it.

    `start` is the notebook's own folder.
    """
    path = path.replace("\\", "/")
    if f"{path}/".startswith(_COLAB_HOME):
        folder, path = start, path[len(_COLAB_HOME) :]
    found = posixpath.normpath(posixpath.join(folder, path))
    if f"{found}/".startswith(("/", "../", "~")) or ":" in found or "\0" in found:
        return None
    return found


class Disk:
    """`files` were handed in with the notebook `main`."""

    def __init__(self, main: str, files: Mapping[str, bytes]) -> None:
        self.files = files
        self.start = self.folder = self.previous = posixpath.dirname(main)
        self.written: dict[str, bytes] = {}

    def write(self, arguments: str, text: str) -> None:
        """`%%writefile`."""
        given = words(arguments)
        names = [word for word in given if word not in ("-a", "--append")]
        path = resolve(self.folder, names[0], self.start) if names else None
        if path:
            is_appended = len(names) < len(given)
            before = self.written.get(path, self.files.get(path, b"")) if is_appended else b""
            self.written[path] = before + text.encode(errors="replace")

    def read(self, paths: list[str]) -> tuple[str, bytes] | None:
        """The first of these files that there is, and its contents."""
        for path in filter(None, (resolve(self.folder, each, self.start) for each in paths)):
            if path in self.written or path in self.files:
                return path, self.written[path] if path in self.written else self.files[path]
        return None

    def change_folder(self, arguments: str) -> None:
        """`%cd`, which does nothing if the folder was not handed in."""
        target = cd_target(arguments)
        path = self.previous if target == "-" else resolve(self.folder, target, self.start)
        if path in ("", ".") or (path and any(name.startswith(f"{path}/") for name in (*self.files, *self.written))):
            self.previous, self.folder = self.folder, path or ""


def cd_target(arguments: str) -> str:
    return " ".join(words(split_options("cd", arguments)[1])) or "~"
