"""Before a run, clear away what an accident left. After it, what the study no longer needs."""

import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from sensedrift.engine import journal
from sensedrift.layout import (
    FORMER,
    LAST_RUN,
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
from sensedrift.store.manifests import Work, remove
from sensedrift.store.publishing import Publisher


def is_known(root: Path) -> bool:
    """Where results/ was copied without it, Snakemake cannot tell what is up to date."""
    ours, theirs = (recall_json(path).get("id") for path in _marks(root))
    return ours is not None and ours == theirs


def mend(root: Path, **last_run: object) -> Work:
    """Remove the folders that are not whole. Their jobs then take from the cache what it has."""
    for scratch in list((root / RESULTS).rglob(SCRATCH)):
        if scratch.parents[1].name != STUDIES:  # Another study may use this one's cache.
            remove(scratch)
    work = Work(root, refresh=True)
    damaged = work.damaged() if is_known(root) else [WORK]
    if SEALED in damaged or WORK in damaged:
        unseal(root)
    for output in damaged:
        remove(root / output)
    mark: dict[str, object] = {"id": uuid.uuid4().hex}
    for path, content in zip(_marks(root), (mark | last_run, mark), strict=True):
        write_json(content, path)
    return work


def unseal(root: Path) -> None:
    """From here on, the study counts as unfinished."""
    with suppress(FileNotFoundError):
        (root / RECORD).replace(root / FORMER)


def drop_unused(wanted: Iterable[Path], plan: str) -> None:
    """Keep what leads to the `wanted` folders, and to experiments on this plan.

    So that no job loses its input, all that the run under way asks for stays too.
    """
    work, last_run = Work(Path()), recall_json(LAST_RUN)
    settings = {output: own.settings for output, own in work.manifests.items() if own}
    holding = [
        output
        for output, file in settings.items()
        if output.parent.name == "experiments"
        and recall_json(file).get("given", {}).get("plan") == plan
        and work.is_sound(output)
    ]
    used = work.leading_to([*wanted, *holding, *map(Path, last_run["outputs"])])
    Publisher(Path(), journal.Writer("record", "", SNAKEMAKE_LOG).tell).withdraw_all_but(used)
    for output in work.manifests.keys() - used:
        remove(output)
        with suppress(OSError):  # It is not empty.
            output.parent.rmdir()
    named = {settings.get(output) for output in used}
    named |= set(map(Path, last_run["settings"]))
    for file in set(SETTINGS.glob("*.json")) - named:
        file.unlink()


def drop_empty_logs() -> None:
    """Of the jobs that have finished. They would count against a quota of files."""
    for event in journal.Reader().news():
        with suppress(OSError):
            if event["event"] == "done" and not (log := Path(event["log"])).stat().st_size:
                log.unlink()


def _marks(root: Path) -> tuple[Path, Path]:
    return root / LAST_RUN, SNAKEMAKE / f"sensedrift-{digest(root.as_posix())[:8]}.json"
