"""The paths and the sources in a config that was dumped."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from sensedrift.config.sources import Source
from sensedrift.study.planning.run_record import SHIPPED

CORPORA = ("data", "corpus", "reference")


class Slot(NamedTuple):
    """The place of a path in a config: `holder[key]`."""

    holder: Any
    key: str | int
    keys: tuple[str, ...]  # from the top level down

    @property
    def path(self) -> str:
        return Path(self.holder[self.key]).as_posix()

    def point_at(self, path: Path | str) -> None:
        self.holder[self.key] = Path(path)


def slots(value: Any, keys: tuple[str, ...] = ()) -> Iterator[Slot]:
    """Find all that the schema takes for a path, but for the files that ship with sensedrift."""
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        inner = (*keys, key) if isinstance(key, str) else keys
        if isinstance(item, dict | list):
            yield from slots(item, inner)
        elif isinstance(item, Path) and not _is_shipped(item):
            yield Slot(value, key, inner)


def sources(config: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The corpora, and the uses that models are trained on."""
    yield from filter(None, map(config.get, CORPORA))
    trainings = filter(None, (model.get("train") for model in config["models"].values()))
    yield from filter(None, (training["uses"] for training in trainings))


def as_source(source: dict[str, Any]) -> Source:
    """Make a `Source` of the keys that all kinds of source have."""
    return Source.model_validate({key: source[key] for key in source.keys() & Source.model_fields})


def _is_shipped(path: Path) -> bool:
    return path.is_relative_to(f"{SHIPPED}resources") and ".." not in path.parts
