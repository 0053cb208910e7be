"""Snakemake's locks. Their folder is shared with every other workflow in the working directory."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from sensedrift.layout import SNAKEMAKE, WORK


def drop_stale(root: Path) -> None:
    """Remove the locks on a study's working files. Call it with the study's own lock held.

    A run that is alive would hold that lock, so a dead one has left them.
    """
    for file in (SNAKEMAKE / "locks").glob("*.lock"):
        with suppress(FileNotFoundError):  # Another workflow has just ended.
            paths = file.read_text(errors="replace").splitlines()
            if any(Path(path).is_relative_to(root / WORK) for path in paths):
                file.unlink()


def release_only_taken(persistence: Any) -> None:
    """Keep Snakemake from removing the whole folder of locks when this run ends."""
    if taken := getattr(persistence, "_lockfile", None):  # A database's locks have no files.

        def release() -> None:
            while taken:
                Path(taken.popitem()[1]).unlink(missing_ok=True)

        persistence._delete_locks = release
