"""The folders in `results/work` that hold a file for each target of a shard."""

import shutil
from collections.abc import Collection
from pathlib import Path

from sensedrift.naming import safe_name
from sensedrift.workflow.layout import RESULTS, WORK

_COUNT = ".files"


def target_files(*folders: Path) -> list[Path]:
    """The files in some shards. A target's file has the same name in every stage."""
    return sorted((file for f in folders for file in f.glob("*.parquet")), key=lambda f: f.name)


def files_by_model(folders: list[Path], models: list[str]) -> dict[str, dict[str, Path]]:
    """Each model's target files by name, from folders that end in `<model>/<shard>`."""
    return {
        model: {
            file.name: file
            for file in target_files(*(f for f in folders if f.parent.name == safe_name(model)))
        }
        for model in models
    }


def seal(folder: Path) -> None:
    """Note how many files a job's finished output has."""
    folder.mkdir(exist_ok=True)  # A shard of drawn words can be empty.
    (folder / _COUNT).write_text(_count(folder))


def drop_incomplete() -> None:
    """Snakemake does not look inside a folder. Without it, a job links its files anew."""
    for note in list(WORK.rglob(_COUNT)):
        if note.read_text() != _count(note.parent):
            shutil.rmtree(note.parent)


def drop_unused(models: Collection[str], shards: Collection[str]) -> None:
    """Remove the uses, vectors and senses that an earlier config left. The cache keeps them."""
    for stage in ("vectors", "senses"):
        for folder in (WORK / stage).glob("*"):
            if folder.name not in models:
                shutil.rmtree(folder)
    for pattern in ("uses/*", "vectors/*/*", "senses/*/*"):
        for folder in WORK.glob(pattern):
            if folder.name not in (*shards, "sample"):
                shutil.rmtree(folder)


def drop_outdated(experiments: Collection[str]) -> None:
    """Remove the files of other experiments than these, if the scores have changed since."""
    scores = WORK / "scores.parquet"
    for file in (RESULTS / "experiments").glob("*") if scores.exists() else ():
        if (
            not file.name.startswith(tuple(experiments))
            and file.stat().st_mtime < scores.stat().st_mtime
        ):
            file.unlink()


def _count(folder: Path) -> str:
    return str(sum(1 for _ in folder.rglob("[!.]*.*")))
