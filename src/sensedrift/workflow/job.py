"""What every script runs inside: its settings, the cache, and a line to the user."""

import argparse
import inspect
import os
import resource
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa

from sensedrift.errors import InputError, first_line
from sensedrift.naming import digest
from sensedrift.storage import read_json, write_table
from sensedrift.workflow import cache, journal, shards
from sensedrift.workflow.layout import CACHE

T = TypeVar("T")

_PROGRESS_SECONDS = 10


class Job:
    """`settings` shape the result, and are part of its cache key. `options` are not."""

    def __init__(self, file: Path) -> None:
        frozen = read_json(file)
        self.stage: str = frozen["stage"]
        self.settings: dict[str, Any] = frozen["settings"]
        self.options: dict[str, Any] = frozen["options"]
        self.threads = int(os.environ.get("OMP_NUM_THREADS", 1))  # Snakemake sets it.
        self.journal = journal.Writer(self.stage, frozen["title"])
        self.computed: set[str] = set()
        self.built = 0
        self._key = digest(frozen["code"], self.settings)
        self._forced = journal.is_forced(self.stage)
        self._last_report = time.monotonic()

    def report(self, text: str) -> None:
        """Tell the user how far the job is, unless it has just done so."""
        if time.monotonic() - self._last_report >= _PROGRESS_SECONDS:
            self._last_report = time.monotonic()
            self.journal.write("progress", text=text)

    def each(self, targets: Sequence[T]) -> Iterator[T]:
        for done, target in enumerate(targets):
            self.report(f"{done} of {len(targets)} targets")
            yield target

    def folder(self, out: Path, inputs: Iterable[Path], build: Callable[[Path], object]) -> None:
        """Link a corpus-wide result into `out`. On a cache miss, `build` writes it first."""
        entry = CACHE / self.stage / digest(self._key, [cache.folder_key(path) for path in inputs])
        if self._forced or not cache.whole_folder(entry):
            cache.build_folder(entry, build, replace=entry.exists())
            self.built += 1
        shutil.copytree(entry, out, copy_function=cache.link, dirs_exist_ok=True)

    def miss(self, out: Path, label: dict[str, Any], *content: object) -> "Miss | None":
        """Link a target's file to `out` if the cache has it. Otherwise it is to be filled."""
        names = {"target": label["target"], "role": label["role"]}
        key = digest(self._key, names, content)
        entry = CACHE / self.stage / key[:2] / f"{key}.parquet"
        if self._forced or not cache.whole_file(entry):
            return Miss(self, entry, out, {**names, "key": key})
        cache.link(entry, out)
        return None


@dataclass
class Miss:
    job: Job
    entry: Path
    out: Path
    label: dict[str, str]

    def fill(self, table: pa.Table, **label: object) -> None:
        write_table(table, self.entry, **self.label, **label)
        cache.link(self.entry, self.out)
        if self.label["role"] == "sample":
            self.job.built += 1
        else:
            self.job.computed.add(self.label["target"])


def run(main: Callable[..., None]) -> None:
    """Call `main(job, …)`. Each further parameter is an option that takes a path, or several."""
    parser = argparse.ArgumentParser(description=inspect.getdoc(inspect.getmodule(main)))
    parser.add_argument("settings", type=Path)
    for name, parameter in list(inspect.signature(main).parameters.items())[1:]:
        many = parameter.annotation == list[Path]
        parser.add_argument(f"--{name}", type=Path, required=True, nargs="*" if many else None)
    paths = vars(parser.parse_args())
    job, started = Job(paths.pop("settings")), time.monotonic()
    folder = paths["out"] if isinstance(paths["out"], Path) and not paths["out"].suffix else None
    try:
        main(job, **paths)
    except InputError as error:
        job.journal.write("error", text=str(error))
        sys.exit(f"Error: {error}")
    except Exception as error:
        job.journal.write("crash", text=f"{type(error).__name__}: {first_line(error)}")
        raise
    if folder:
        shards.seal(folder)
    seconds = time.monotonic() - started
    job.journal.write(
        "done", seconds=seconds, targets=sorted(job.computed), built=job.built, peak_mb=peak_mb()
    )


def peak_mb() -> int:
    """The most memory that this process has held. macOS counts bytes, and Linux kilobytes."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak // (2**20 if sys.platform == "darwin" else 2**10)
