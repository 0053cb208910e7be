"""The one kind of error that a user can mend."""

import errno
import os
import sys
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

DISK_FULL = "the disk or your quota is full. Make room, as `sensedrift clean` does."


class InputError(Exception):
    """Bad input. The message is one line that says where, what, and what to do."""


class DamageError(InputError, ValueError):
    """A working file is not as it was written. The next run makes it again."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the choice nearest to `word`, or else lists the choices."""
    known = list(choices)
    if nearest := get_close_matches(word.lower(), known, n=1):
        return f'Did you mean "{nearest[0]}"?'
    return f"Choose from: {', '.join(known[:20])}{', …' if len(known) > 20 else ''}."


def explained(error: InputError | OSError) -> str:
    """The line that the user sees."""
    if isinstance(error, OSError):
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            return f"Error: {DISK_FULL}"
        if error.errno in (errno.EACCES, errno.EROFS) and isinstance(error.filename, str):
            folder = Path(error.filename).absolute().parent
            if os.access(folder, os.X_OK) and not os.path.lexists(error.filename):
                return f"Error: you cannot write to {folder}. Name a folder of your own."
    return f"Error: {error}"


def first_line(error: BaseException) -> str:
    """A library's message, cut down to fit into one of ours."""
    return next(iter(str(error).strip().splitlines()), type(error).__name__)


def refuse_windows() -> None:
    """Refuse to start on Windows. Runs need Unix's forks, sockets and shell."""
    if sys.platform == "win32":
        raise InputError(
            "sensedrift does not run on Windows itself. Install WSL with `wsl --install`, and "
            "install and run sensedrift in its Linux terminal."
        )
