"""Before a run, clear away what an accident left. After it, what the study no longer needs."""

import fnmatch
import os
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from sensedrift.engine import journal
from sensedrift.layout import (
    FORMER,
    LAST_RUN,
    PLAN,
    RECORD,
    RESULTS,
    SEALED,
    SETTINGS,
    SNAKEMAKE,
    SNAKEMAKE_LOG,
    WORK,
)
from sensedrift.naming import digest
from sensedrift.store.cache import SCRATCH, STUDIES
from sensedrift.store.files import recall_json, write_json
from sensedrift.store.manifests import DONE, Work, remove
from sensedrift.store.publishing import Publisher


def is_known(root: Path) -> bool:
    """Whether Snakemake's records fit results/. If not, it cannot tell what is up to date."""
    ours, theirs = (recall_json(path).get("id") for path in _marks(root))
    return ours is not None and ours == theirs


def mend(root: Path, **last_run: object) -> None:
    """Take the flags from the folders that are not whole, so that their jobs run again."""
    for folder, folders, names in os.walk(root / RESULTS):
        if Path(folder).parent.name != STUDIES:  # Another study may use this one's cache.
            for name in fnmatch.filter([*folders, *names], SCRATCH):
                remove(Path(folder, name))
    if not is_known(root):
        unseal(root)
        remove(root / WORK)
    work = Work(root, refresh=True)
    if not work.is_sound(SEALED):
        unseal(root)
    for output in work.damaged():
        (root / output / DONE).unlink(missing_ok=True)
    mark: dict[str, object] = {"id": uuid.uuid4().hex}
    last_run["sealed"] = sorted(work.leading_to([SEALED]))  # A job for one of these unseals it.
    for path, content in zip(_marks(root), (mark | last_run, mark), strict=True):
        write_json(content, path)


def unseal(root: Path) -> None:
    """Set the record aside, so that the study counts as unfinished."""
    with suppress(FileNotFoundError):
        (root / RECORD).replace(root / FORMER)


def drop_unused(wanted: Iterable[Path], plan: str) -> None:
    """Remove all but what leads to the `wanted` folders, and to experiments on this plan.

    So that no job loses its input, all that the run under way asks for stays too.
    """
    work, begun = Work(Path()), PLAN.stat().st_mtime_ns
    asked = {file for file in SETTINGS.glob("*.json") if file.stat().st_mtime_ns >= begun}
    settings = {output: job.settings for output, job in work.manifests.items() if job}

    def is_current_experiment(output: Path) -> bool:
        return (
            output.parent.name == "experiments"
            and recall_json(settings[output]).get("given", {}).get("plan") == plan
            and work.is_sound(output)
        )

    holding = [out for out, file in settings.items() if file in asked or is_current_experiment(out)]
    started = [Path(event["folder"]) for event in journal.Reader().news() if "folder" in event]
    used = work.leading_to([*wanted, *holding]).union(started)
    Publisher(Path(), journal.Writer("record", "", SNAKEMAKE_LOG).tell).withdraw_all_but(used)
    for output in work.manifests.keys() - used:
        remove(output)
        with suppress(OSError):  # It is not empty.
            output.parent.rmdir()
    for file in set(SETTINGS.glob("*.json")) - asked - {settings.get(output) for output in used}:
        file.unlink()


def drop_empty_logs() -> None:
    """Remove the empty logs of finished jobs. They would count against a quota of files."""
    for event in journal.Reader().news():
        with suppress(OSError):
            if event["event"] == "done" and not (log := Path(event["log"])).stat().st_size:
                log.unlink()


def _marks(root: Path) -> tuple[Path, Path]:
    return root / LAST_RUN, SNAKEMAKE / f"sensedrift-{digest(root.as_posix())[:8]}.json"
