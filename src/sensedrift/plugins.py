"""The models and measures that other packages add, through entry points."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from sensedrift.errors import InputError, first_line
from sensedrift.naming import digest

Group = Literal["models", "measures"]


@cache
def _installed(group: Group) -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=f"sensedrift.{group}")}


def names(group: Group) -> list[str]:
    return sorted(_installed(group))


def load(group: Group, name: str) -> Any:
    try:
        return _installed(group)[name].load()
    except (ImportError, AttributeError) as error:
        raise InputError(f'cannot load the plugin "{name}": {first_line(error)}.') from None


def fingerprint(group: Group, name: str) -> str:
    """Digest a plugin: its package's version, and the file that its entry point names."""
    point = _installed(group)[name]
    file = (spec := find_spec(point.module)) and spec.has_location and spec.origin
    return digest(point.value, point.dist and point.dist.version, file and Path(file).read_bytes())
