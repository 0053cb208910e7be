"""One job, from its command line to its manifest."""

import os
import sys
import tempfile
import time
from pathlib import Path

import pyarrow as pa

from sensedrift.engine import job_records, journal, lifeline, mending, slurm
from sensedrift.engine.filling import fill_folder
from sensedrift.engine.flags import is_forced
from sensedrift.errors import DamageError, InputError, first_line
from sensedrift.layout import LAST_RUN, SETTINGS
from sensedrift.store.code import keep_compiled_code
from sensedrift.store.files import recall_json
from sensedrift.store.folders import PUBLISHED
from sensedrift.store.manifests import DONE
from sensedrift.store.publishing import Publisher
from sensedrift.store.store import Store
from sensedrift.study.stages import Task


def run(arguments: list[str]) -> None:
    """Run a job, given its settings' file, log and outputs, then `--name FLAG…` for each input."""
    named: dict[str, list[str]] = {"": (current := [])}
    for argument in arguments:
        if argument.startswith("--"):
            current = named[argument[2:]] = []
        else:
            current.append(argument)
    settings, log, *outputs = named.pop("")
    root, started = Path(settings).parents[len(SETTINGS.parts)], time.monotonic()
    out = Path(outputs[0]).parent.relative_to(root)
    inputs = {name: [Path(f).parent.relative_to(root) for f in named[name]] for name in named}
    task, threads = Task.read(Path(settings)), int(os.environ.get("OMP_NUM_THREADS", 1))
    os.chdir(root)  # Manifests have their paths from there, and so may a plugin.
    lifeline.end_with_command()
    _confine(threads)

    writer, last_run = journal.Writer(task.stage, task.title, Path(log)), recall_json(LAST_RUN)
    writer.write("start", threads=threads, folder=str(out))
    forced = is_forced(last_run["forced"], outputs)
    store = Store(Path(), last_run["cache"], writer.progress, threads, forced)
    try:
        if str(out) in last_run["sealed"]:
            mending.unseal(Path())
        manifest = fill_folder(task, store, inputs, out)
        if published := manifest.published:
            Publisher(Path(), writer.tell).publish(out, out / PUBLISHED, published)
        job_records.note(store.cache, task, manifest)
        manifest.write(out)
        (out / DONE).write_text(manifest.digest)
    except InputError as error:
        writer.write("failed", text=str(error), mendable=isinstance(error, DamageError))
        sys.exit(f"Error: {error}")
    except Exception as error:
        cause = f"{type(error).__name__}: {first_line(error)}"
        writer.write("failed", text=f'"{task.title}" failed with {cause}.')
        raise
    seconds, targets = time.monotonic() - started, sorted(store.computed)
    writer.write("done", seconds=seconds, targets=targets, built=store.built, peak_mb=peak_mb())


def _confine(threads: int) -> None:
    """Keep the libraries to the job's threads, off the network, and out of the installation."""
    os.environ.update(
        RAYON_NUM_THREADS=str(threads), HF_DEACTIVATE_ASYNC_LOAD="1", HF_HUB_OFFLINE="1"
    )
    slurm.keep_node_scratch()
    tempfile.tempdir = None  # A fork has its parent's.
    keep_compiled_code()
    pa.set_cpu_count(threads)
    pa.set_io_thread_count(threads)
    if threads > 1:  # A fork's libraries were loaded with one.
        from threadpoolctl import threadpool_limits

        threadpool_limits(threads)


def peak_mb() -> int:
    """The most memory that this process has held. macOS counts bytes, and Linux kilobytes."""
    import resource  # Windows lacks it, and must get as far as being told so.

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak // (2**20 if sys.platform == "darwin" else 2**10)
