"""A model with a `sweep` stands for a model of each combination of its values."""

import json
from collections.abc import Iterator
from itertools import product
from math import prod
from typing import Any, NamedTuple

MAX_CELLS = 500  # of one sweep


class Sweep(NamedTuple):
    keys: list[str]  # A key inside another is written as in `train.rank`.
    cells: dict[str, list[str]]  # by the models' names, their values of those keys


def expanded(given: dict[str, Any]) -> dict[str, Any]:
    """Replace a config's sweeps with their cells. As `primary`, a sweep means its first cell."""
    models, sweeps = dict[str, Any](), dict(given.get("sweeps") or {})
    for name, model in given["models"].items():
        if not (isinstance(model, dict) and "sweep" in model):
            models[name] = model
            continue
        values = _values(name, model["sweep"])
        sweep = sweeps[name] = Sweep(list(values), {})
        for chosen in product(*values.values()):
            cell = {key: value for key, value in model.items() if key != "sweep"}
            for key, value in zip(values, chosen, strict=True):
                cell = _with(cell, key.split("."), value)
            words = (f"{key}={_word(value)}" for key, value in zip(values, chosen, strict=True))
            models[cell_name := f"{name}[{' '.join(words)}]"] = cell
            sweep.cells[cell_name] = list(map(_word, chosen))
    primary = given.get("primary")
    if isinstance(primary, str) and primary in sweeps:
        primary = next(iter(sweeps[primary][1]))
    return given | {"models": models, "sweeps": sweeps, "primary": primary}


def flat(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from flat(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _values(name: str, sweep: Any) -> dict[str, list[Any]]:
    if not (isinstance(sweep, dict) and sweep):
        raise ValueError(
            f"models.{name}.sweep: give keys with their values, as in {{seed: [0, 1]}}."
        )
    values = {key: tried if isinstance(tried, list) else [tried] for key, tried in flat(sweep)}
    for key, tried in values.items():
        if not tried or len(set(map(_word, tried))) < len(tried):
            raise ValueError(f"models.{name}.sweep.{key}: list one value or more, each once.")
    if (cells := prod(map(len, values.values()))) > MAX_CELLS:
        raise ValueError(f"models.{name}.sweep: that is {cells:,} models. The most is {MAX_CELLS}.")
    return values


def _with(settings: Any, steps: list[str], value: Any) -> Any:
    section = settings if isinstance(settings, dict) else {}
    return section | {steps[0]: _with(section.get(steps[0]), steps[1:], value)} if steps else value


def _word(value: Any) -> str:
    """A value as part of a cell's name. Names are published, so a full path is cut to its end."""
    if isinstance(value, list):
        return "+".join(map(_word, value))
    text = value if isinstance(value, str) else json.dumps(value, default=str).replace('"', "")
    return text.rstrip("/").rpartition("/")[2] if text.startswith(("/", "~")) else text
