"""The folders in `results/work` that hold a file for each target of a shard."""

from pathlib import Path

from sensedrift.naming import safe_name, stable_seed


def shard_of(name: str, shards: int) -> int:
    """A word stays in its shard whatever other words there are."""
    return stable_seed(name) % shards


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
