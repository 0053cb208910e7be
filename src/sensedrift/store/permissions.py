"""The modes of what we write, so that colleagues can use a cache that is shared with them."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_SHARED = stat.S_ISGID | stat.S_IWGRP  # what `chmod g+ws` sets


@contextmanager
def open_to_group(folder: Path) -> Iterator[None]:
    """Let the folder's group read and write what is made meanwhile, if it is set up for a group."""
    usual = _umask()
    with suppress(FileNotFoundError):
        if folder.stat().st_mode & _SHARED == _SHARED:
            os.umask(usual & ~stat.S_IRWXG)
    try:
        yield
    finally:
        os.umask(usual)


def follow_umask(path: Path) -> None:
    """Give a file, or a folder's files, the mode of any new file. safetensors writes 0600."""
    mode = 0o666 & ~_umask()
    for file in filter(Path.is_file, path.rglob("*") if path.is_dir() else [path]):
        with suppress(OSError):  # Some disks have no modes.
            file.chmod(mode)


def _umask() -> int:
    os.umask(mask := os.umask(0o077))
    return mask
