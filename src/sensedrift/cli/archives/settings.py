"""A study's config and warnings, without free text and without the names of its files."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from itertools import count
from pathlib import Path
from typing import Any, get_args

from pydantic import JsonValue

from sensedrift.cli.archives.contents import CONFIG_TEXT, WARNINGS
from sensedrift.cli.archives.numbering import NAMES
from sensedrift.cli.archives.places import CORPORA, Slot, sources
from sensedrift.config.schema import Config
from sensedrift.config.section import Section
from sensedrift.config.sources import Source
from sensedrift.config.sweeps import flat
from sensedrift.errors import InputError, suggestion
from sensedrift.spelling import column_key
from sensedrift.text.formats.entries import Contents

Keys = tuple[str | int, ...]  # from the top level down


def kept_keys(config: Config, asked: list[str]) -> set[str]:
    """The columns and settings that stay as they are, by `column_key`. The groups always do."""
    dump = config.model_dump()
    known = [*NAMES, *config.data.metadata, *(c for s in sources(dump) for c in s["where"])]
    known += [_dotted(keys) for keys in _unlisted(config)] + ["sweeps"] * bool(config.sweeps)
    known += ["date_pattern"] * any(source["date_pattern"] for source in sources(dump))
    for name in asked:
        if column_key(name) not in map(column_key, known):
            raise InputError(f'--keep: the study has no "{name}". {suggestion(name, known)}')
    kept = set(map(column_key, filter(None, [*asked, config.groups])))
    for name, sweep in config.sweeps.items() if "sweeps" not in kept else ():
        settings = dict(flat(dump["models"][next(iter(sweep.cells))]))
        if any(isinstance(settings.get(key), Path) for key in sweep.keys):
            raise InputError(
                f'the models of the sweep "{name}" are named after your files. List them under '
                "names of your own and run it again, or let those names in with --keep sweeps."
            )
    return kept


def drop_unlisted(config: Config, dump: dict[str, Any], kept: Collection[str]) -> Iterator[str]:
    """Take the keys with free text that are not listed out of the config's dump, and name them."""
    for keys in _unlisted(config):
        if column_key(_dotted(keys)) not in kept:
            holder: Any = dump
            for key in keys[:-1]:
                holder = holder[key]
            del holder[keys[-1]]
            yield from [_dotted(keys)] * (keys[-1] != "url")  # A set has its usual address.


def masked_patterns(source: Source) -> list[str]:
    """Mask each letter and digit of a name in the date patterns with ?. The dates stay."""
    masked = [re.sub(r"(YYYY|YY)|[^\W_]", lambda m: m[1] or "?", p) for p in source.date_pattern]
    if (
        Contents(source.model_copy(update={"date_pattern": masked})).listed
        != Contents(source).listed
    ):
        raise InputError(
            "a repeat needs the words in date_pattern, which are parts of your files' names. "
            "Let them in with --keep date_pattern."
        )
    return masked


def number_paths(outside: list[Slot]) -> dict[str, Path]:
    """Give each path a name such as `corpus-1`. The answer has the former paths by those."""
    numbers = defaultdict[str, Iterator[int]](lambda: count(1))
    names: dict[str, str] = {}
    for slot in outside:
        if slot.path not in names:
            kind = "corpus" if slot.keys[0] in CORPORA else "model"
            names[slot.path] = f"{kind}-{next(numbers[kind])}"
        slot.point_at(names[slot.path])
    return {name: Path(path) for path, name in names.items()}


def numbered_files(
    roots: dict[str, Path], files: Collection[str], find: Callable[[Path | str], Path]
) -> dict[str, str]:
    """The `files` that lie in the roots, by names such as `corpus-1/2/17`."""
    steps, places = defaultdict[str, int](count(1).__next__), {file: find(file) for file in files}
    return {
        "/".join([name, *(str(steps[step]) for step in place.relative_to(root).parts)]): file
        for name, root in zip(roots, map(find, roots.values()), strict=True)
        for file, place in places.items()
        if place.is_relative_to(root)
    }


def listed_warnings(warnings: list[str]) -> list[str]:
    listed = re.compile("|".join(WARNINGS))
    shown = [match[0] for warning in warnings if (match := listed.search(warning))]
    more = len(warnings) - len(shown)
    return shown + [f"warnings that may name or quote files are left out: {more}."] * bool(more)


def _unlisted(value: Any, keys: Keys = ()) -> Iterator[Keys]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _unlisted(item, (*keys, key))
    elif isinstance(value, Section):
        for name, field in type(value).model_fields.items():
            inner, item = (*keys, field.alias or name), getattr(value, name)
            if is_listed(type(value), name):
                yield from _unlisted(item, inner)
            elif item != field.default:
                yield inner


def is_listed(section: type[Section], key: str) -> bool:
    listed = (CONFIG_TEXT.get(kind.__name__, "").split() for kind in section.__mro__)
    return any(key in keys for keys in listed) or not _is_free(section.model_fields[key].annotation)


def _is_free(annotation: Any) -> bool:
    """Whether the type has room for any text, other than in a section within it."""
    return annotation in (str, Any, JsonValue) or any(map(_is_free, get_args(annotation)))


def _dotted(keys: Keys) -> str:
    return ".".join(map(str, keys))
