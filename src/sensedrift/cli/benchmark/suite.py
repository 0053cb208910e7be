"""A benchmark's config, and the study that it makes of each set and model."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, Literal

import pandas as pd
from pydantic import Field

from sensedrift.cli.benchmark.labelled import given_labels
from sensedrift.config.formats import FORMATS
from sensedrift.config.loading import checked, first_found, merged, read_config
from sensedrift.config.schema import Config
from sensedrift.config.section import Section, Word
from sensedrift.config.sources import Planted
from sensedrift.errors import InputError, suggestion

CONTROLS, STEADY, CHANGED, LABELLED = "controls", "steady", "changed", "labelled"
_SHARES = (10, 20, 40)  # percent of the uses of two periods, all of them in the later one
_DONORS = ("unrelated", "related")


class _Extras(Section):
    """What a set has beside the keys of a config."""

    donors: dict[Word, tuple[Word, Word]] = {}
    steady: list[Word] = []
    changed: list[Word] = []
    labelled: str | None = None  # the period whose gold senses are given
    published: dict[str, dict[Literal["spearman", "f1", "ari", "pairs"], float]] = {}


class _Listed(Section):
    sets: dict[str, dict[str, Any]] = Field(min_length=1)


@dataclass
class Set:
    name: str
    configs: dict[str, Config]  # By model. Each is its study's primary, with its own defaults.
    parts: dict[str, list[str]]  # words by what was planted, or by whether they are steady
    published: dict[str, Any]
    labels: pd.DataFrame | None = None  # that each study is given

    @property
    def role(self) -> str:
        """The role of the words that are scored."""
        return "planted" if self.parts.keys() - {STEADY, CHANGED, LABELLED} else "target"


def read_sets(path: Path, data: Path | None, wanted: list[str]) -> list[Set]:
    """Read the sets. Relative paths start from the folder `data`, or else from the file's."""
    common = read_config(path)
    find = partial(first_found, folders=[*filter(None, [data]), path.absolute().parent])
    if "sets" not in common:
        raise InputError(f'{path} has no "sets". `sensedrift init --preset benchmark` writes some.')
    listed = checked(_Listed, {"sets": common.pop("sets")}, path, find).sets
    if unknown := next((name for name in wanted if name not in listed), None):
        raise InputError(f'--set: there is no "{unknown}". {suggestion(unknown, listed)}')
    sets = []
    for name in dict.fromkeys(wanted or listed):
        raw, where = merged({"random_words": 0}, common, listed[name]), f"{path}: sets.{name}"
        beside = {key: raw.pop(key) for key in _Extras.model_fields if key in raw}
        extras = checked(_Extras, beside, where, find)
        planted = list(_planted(extras.donors))
        raw |= {"planted": [word for word, _ in planted]} if planted else {}
        parts = {part: names for part in (STEADY, CHANGED) if (names := getattr(extras, part))}
        if parts and (planted or "targets" in raw):
            raise InputError(f"{where}: steady and changed take the place of targets and donors.")
        if both := set(extras.steady) & set(extras.changed):
            raise InputError(f'{where}: "{min(both)}" is both steady and changed.')
        raw |= {"targets": extras.steady + extras.changed} if parts else {}
        try:
            config = checked(Config, raw, where, find, typed=True)
        except InputError as error:
            lacking = " Name the sets' folder with --data, or choose some with --set."
            raise InputError(f"{error}{lacking * ('does not exist' in str(error))}") from None
        for word, names in planted:
            for part in names:
                parts.setdefault(part, []).append(word.name)
        configs = {model: _alone(config, model) for model in config.models}
        sets.append(Set(name, configs, dict(sorted(parts.items())), extras.published))
        if extras.labelled:
            _give_labels(sets[-1], config, extras.labelled, where)
    return sets


def _give_labels(dataset: Set, config: Config, period: str, where: str) -> None:
    if (
        dataset.parts
        or config.targets
        or config.senses
        or not FORMATS[config.data.format].ready_made
    ):
        raise InputError(f"{where}: labelled needs ready-made uses, and no targets or senses.")
    dataset.labels = given_labels(config, period)
    if dataset.labels.empty:
        raise InputError(f'{where}: labelled: no word has several gold senses in "{period}".')
    dataset.parts = {LABELLED: dataset.labels["target"].unique().tolist()}


def _planted(donors: dict[str, tuple[str, str]]) -> Iterator[tuple[Planted, list[str]]]:
    """Each word, with the parts of the table that it counts in."""
    for host, pair in donors.items():
        yield Planted(host=host), [CONTROLS]
        for (donor, kind), share in product(zip(pair, _DONORS, strict=True), _SHARES):
            word = Planted(host=host, donor=donor, share=2 * share / 100)
            yield word, [f"{share}%", f"{share}% {kind}"]


def _alone(config: Config, model: str) -> Config:
    names = [model, *getattr(config.models[model], "parts", [])]
    return config.model_copy(
        update={"models": {name: config.models[name] for name in names}, "primary": model}
    )
