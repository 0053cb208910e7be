"""One job, from its command line to its manifest."""

import os
import sys
import tempfile
import time
from pathlib import Path

import pyarrow as pa
from platformdirs import user_cache_path

from sensedrift.engine import job_records, journal, lifeline, submitting
from sensedrift.errors import DamageError, InputError, first_line
from sensedrift.layout import LAST_RUN, SETTINGS
from sensedrift.store import manifests
from sensedrift.store.files import recall_json
from sensedrift.store.folders import PUBLISHED
from sensedrift.store.manifests import Manifest, Stamp
from sensedrift.store.publishing import Publisher
from sensedrift.store.store import Job
from sensedrift.study import stages


def run(arguments: list[str]) -> None:
    """The settings' file, the log and the outputs, then `--name FOLDER…` for each input."""
    root, started = Path(arguments[0]).parents[len(SETTINGS.parts)], time.monotonic()
    paths: dict[str, list[Path]] = {"": (current := [])}
    for argument in arguments:
        if argument.startswith("--"):
            current = paths[argument[2:]] = []
        else:
            current.append(Path(argument).relative_to(root))
    os.chdir(root)
    settings, log, out, *_ = paths.pop("")
    task, threads = stages.thawed(settings), int(os.environ.get("OMP_NUM_THREADS", 1))
    lifeline.end_with_command()
    _confine(threads)
    writer = journal.Writer(task.stage, task.title, root / log)
    writer.write("start", threads=threads)
    cache = recall_json(LAST_RUN).get("cache")
    job = Job(task, writer.progress, threads=threads, forced=journal.is_forced(out), cache=cache)
    try:
        manifests.begin(out)
        inputs = {n: [manifests.opened(p, job.checksums) for p in own] for n, own in paths.items()}
        stages.perform(task, job, out, inputs)
        manifest = Manifest(
            settings=settings,
            inputs={folder.path: folder.digest for own in inputs.values() for folder in own},
            named=paths,
            files={n: Stamp.of(out / n, c) for n, c in job.checksums.within(out).items()},
            entries=job.entries,
        )
        if manifest.published:
            Publisher(Path(), writer.tell).publish(out, out / PUBLISHED, manifest.published)
        job_records.note(job.cache, task, manifest)
        manifest.write(out)
    except InputError as error:
        writer.write("failed", text=str(error), mendable=isinstance(error, DamageError))
        sys.exit(f"Error: {error}")
    except Exception as error:
        cause = f"{type(error).__name__}: {first_line(error)}"
        writer.write("failed", text=f'"{task.title}" failed with {cause}.')
        raise
    seconds = time.monotonic() - started
    writer.write(
        "done", seconds=seconds, targets=sorted(job.computed), built=job.built, peak_mb=peak_mb()
    )


def _confine(threads: int) -> None:
    """Keep the libraries to the job's threads, off the network, and out of the installation."""
    os.environ.update(
        RAYON_NUM_THREADS=str(threads), HF_DEACTIVATE_ASYNC_LOAD="1", HF_HUB_OFFLINE="1"
    )
    submitting.keep_node_scratch()
    tempfile.tempdir = None  # A fork has its parent's.
    keep_compiled_code()
    pa.set_cpu_count(threads)
    pa.set_io_thread_count(threads)
    if threads > 1:  # A fork's libraries were loaded with one.
        from threadpoolctl import threadpool_limits

        threadpool_limits(threads)


def keep_compiled_code() -> None:
    os.environ.setdefault("NUMBA_CACHE_DIR", str(user_cache_path("sensedrift") / "numba"))


def peak_mb() -> int:
    """The most memory that this process has held. macOS counts bytes, and Linux kilobytes."""
    import resource  # Windows lacks it, and must get as far as being told so.

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak // (2**20 if sys.platform == "darwin" else 2**10)
