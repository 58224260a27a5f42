"""Removes a folder that student code has had the use of."""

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
