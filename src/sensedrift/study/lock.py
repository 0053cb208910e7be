"""One run at a time in a folder, and none while a command reads it."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from sensedrift.errors import InputError
from sensedrift.layout import LAST_RUN, LOCK, OWN, RESULTS, SNAKEMAKE
from sensedrift.store.files import recall_json
from sensedrift.study import results_folder


def is_read_only(directory: Path) -> bool:
    """Whether a run could not write its files there."""
    places = (directory / name for name in ("", RESULTS, LOCK, SNAKEMAKE))
    return any(place.exists() and not os.access(place, os.W_OK) for place in places)


def claim(directory: Path) -> None:
    """Mark `results/` as ours, unless it is someone else's."""
    results_folder.refuse_foreign(directory)
    with _writing(directory):
        (directory / OWN).mkdir(parents=True, exist_ok=True)


@contextmanager
def lock(directory: Path) -> Iterator[None]:
    """Keep all others out of a study. The system frees it however this process ends."""
    claim(directory)
    with _writing(directory):
        held = FileLock(directory / LOCK, thread_local=False).acquire(timeout=2)
    with held:
        submitted_from = recall_json(directory / LAST_RUN).get("cluster")
        if submitted_from and (jobs := _live_jobs(directory / str(submitted_from))):
            raise InputError(
                f"an earlier run in {directory.resolve()} still has jobs on the cluster. "
                f"Wait for them, or end them with: scancel {' '.join(jobs)}"
            )
        yield


@contextmanager
def reading(directory: Path) -> Iterator[None]:
    """Keep runs out of a study while it is read. The study may be read-only."""
    import fcntl  # filelock opens its file for writing, and has no shared locks.

    with ExitStack() as stack:
        if not is_read_only(directory):
            stack.enter_context(lock(directory))
        elif (directory / LOCK).exists():
            file = stack.enter_context((directory / LOCK).open("rb"))
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                raise _in_use(directory) from None
        yield


@contextmanager
def _writing(directory: Path) -> Iterator[None]:
    try:
        yield
    except Timeout:
        raise _in_use(directory) from None
    except OSError:
        if not is_read_only(directory):
            raise
        raise InputError(
            f"you cannot write to {directory.resolve()}. Choose another folder with --directory."
        ) from None


def _in_use(directory: Path) -> InputError:
    return InputError(
        f"another run is using {directory.resolve()}. "
        "Wait for it, stop it, or choose another folder with --directory."
    )


def _live_jobs(directory: Path) -> list[str]:
    """List the ids of the queued and running jobs that Snakemake submitted from this folder."""
    if not shutil.which("squeue"):  # The folder has been copied to another machine.
        return []
    command = ["squeue", "--noheader", "--format=%i %k %Z"]
    answer = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if answer.returncode:
        raise InputError(f"cannot ask Slurm for this folder's jobs: {answer.stderr.strip()}")
    jobs = (line.split(" ", 2) for line in answer.stdout.splitlines())
    here = str(directory.resolve())
    return [job[0] for job in jobs if job[2:] == [here] and job[1].startswith("rule_")]
