"""Scratch folders: where they go, and removing one whatever has been done in it."""

import os


def remove(folder: str) -> None:
    try:
        for entry in os.scandir(folder):
            (os.rmdir if entry.is_dir(follow_symlinks=False) else os.unlink)(entry)
        os.rmdir(folder)
    except OSError:
        if os.path.lexists(folder):
            _remove_nested(folder)


def _remove_nested(folder: str) -> None:
    import shutil  # slow to import

    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        if os.name == "posix":
            # Student code can nest folders too deep for shutil, and make them unreadable.
            for command in (["chmod", "-R", "u+rwx", folder], ["rm", "-rf", folder]):
                os.waitpid(os.posix_spawnp(command[0], command, {}), 0)


def temporary_folder() -> str:
    """Where scratch folders are made."""
    if os.path.isdir(chosen := os.environ.get("TMPDIR", "")):
        return os.path.realpath(chosen)
    if os.name == "posix" and os.access("/tmp", os.W_OK):
        return os.path.realpath("/tmp")
    import tempfile  # slow to import

    return os.path.realpath(tempfile.gettempdir())


def unused_temporary_path() -> str:
    return os.path.join(temporary_folder(), f"grade-{os.urandom(8).hex()}")
