"""The paths in a recorded config."""

from collections.abc import Iterator
from typing import Any, NamedTuple

_PATH_KEYS = ("path", "adapter", "teacher", "graded", "binary", "compositionality")
_FREE = ("options", "where", "published", "sweeps")  # Their keys are the user's.


class Slot(NamedTuple):
    """`holder[key]` is a path."""

    holder: Any
    key: str | int
    keys: tuple[str, ...]  # from the top level down

    @property
    def path(self) -> str:
        return str(self.holder[self.key])

    def point_at(self, path: object) -> None:
        self.holder[self.key] = str(path)


def slots(value: Any, keys: tuple[str, ...] = ()) -> Iterator[Slot]:
    """All but those of the files that ship with sensedrift."""
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        own = (*keys, key) if isinstance(key, str) else keys
        if isinstance(item, dict | list) and key not in _FREE:
            yield from slots(item, own)
        elif isinstance(item, str) and (own[-1] in _PATH_KEYS or keys[1:] == ("paths",)):
            yield from [Slot(value, key, own)] * (not item.startswith("sensedrift:"))
