"""Write configuration.md from the typed config."""

import ast
import inspect
import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from sensedrift.config import change, compounds, compute, experiments, periods, schema, sources
from sensedrift.config.kinds import sense_tuned, transformer
from sensedrift.config.kinds.registry import KINDS

DOCS = Path(__file__).parent
OPENING = """# Configuration

<!-- Written by `make docs` from src/sensedrift/config. Edit it there. -->

A config is a YAML file that describes a study. Paths are relative to it. An unknown or repeated key
is an error. Words need no quotes: even `no` and `null` are read as words.

```yaml
data: {format: table, path: letters.csv}
targets:
  - plant
  - {name: labour, forms: [labour, labor]}
models:
  sense_tuned: {kind: sense_tuned}
  bert: {kind: transformer, view: toklem, layers: [1, 12], standardize: true}
```
"""
SECTIONS = {
    "The top level": schema.Config,
    "data": sources.Source,
    "data.columns": sources.Columns,
    "corpus": sources.Background,
    "period_bins": periods.PeriodBins,
    "targets, as a list": sources.Target,
    "targets, as a file": sources.TargetFile,
    "discovery": change.Discovery,
    "planted": sources.Planted,
    "gold": sources.GoldFiles,
    "models": None,
    "train": sense_tuned.Tuning,
    "train.distil": sense_tuned.Distilling,
    "adapt": transformer.Adaptation,
    "clustering": change.Clustering,
    "occurrences": change.Occurrences,
    "change": change.Change,
    "pseudowords": experiments.Pseudowords,
    "layers": experiments.Layers,
    "plots": experiments.Plot,
    "compounds": compounds.Compounds,
    "compute": compute.Compute,
}
NESTED = ("columns", "train", "adapt")  # keys below the top level that have a section


def configuration() -> str:
    lines = (
        line
        for title, section in SECTIONS.items()
        for line in ("", f"## {title}", "", *(_section(section) if section else _models()))
    )
    return OPENING + "".join(f"{line}\n" for line in lines)


def _section(section: type[BaseModel]) -> Iterator[str]:
    yield from [str(section.__doc__), "", "| Key | Default | Meaning |", "|---|---|---|"]
    inherited = sources.Source.model_fields if section is sources.Background else {}
    for key in _keys(section):
        if key.name not in inherited:
            yield f"| {key.link} | {key.default} | {key.meaning} |"


def _models() -> Iterator[str]:
    """Describe the kinds of model. A key that several of them share stands once."""
    yield from ["| `kind` | Is |", "|---|---|"]
    yield from (f"| `{name}` | {kind.__doc__} |" for name, kind in KINDS.items())
    yield from ["", "| Key | Kinds, and their defaults | Meaning |", "|---|---|---|"]
    rows = defaultdict(lambda: defaultdict(list))
    for name, kind in KINDS.items():
        for key in _keys(kind):
            rows[key.link, key.meaning][key.default].append(name)
    for (link, meaning), by_default in rows.items():
        kinds = (
            ": ".join(filter(None, ["all" if names == list(KINDS) else ", ".join(names), default]))
            for default, names in by_default.items()
        )
        yield f"| {link} | {'; '.join(kinds)} | {meaning} |"


class Key(NamedTuple):
    name: str
    link: str  # to its own section, if it has one
    default: str
    meaning: str


def _keys(section: type[BaseModel]) -> Iterator[Key]:
    meanings = _meanings(section)
    for name, field in section.model_fields.items():
        if name == "kind" or not field.repr:
            continue
        title, link = name.replace("columns", "data.columns"), f"`{field.alias or name}`"
        if title in SECTIONS and (section is schema.Config or name in NESTED):
            link = f"[{link}](#{title.replace('.', '')})"
            meanings.setdefault(name, "Its own section.")
        choices = ", ".join(f"`{choice}`" for choice in _choices(field.annotation))
        meaning = " ".join(filter(None, [meanings.get(name), choices and f"Values: {choices}."]))
        yield Key(name, link, "" if "By default" in meaning else _default(field), meaning)


def _meanings(section: type[BaseModel]) -> dict[str, str]:
    """The docstring below each field, here or in a base class."""
    return {
        field.target.id: " ".join(text.value.value.split())
        for base in reversed(section.__mro__[:-2])
        for field, text in pairwise(ast.parse(inspect.getsource(base)).body[0].body)
        if isinstance(field, ast.AnnAssign) and isinstance(text, ast.Expr)
    }


def _choices(annotation: object) -> list[str]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    inner = () if get_origin(annotation) is dict else get_args(annotation)
    return [choice for part in inner for choice in _choices(part)]


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    value = field.default
    if field.default_factory or isinstance(value, BaseModel) or value in (None, "", [], {}):
        return ""
    return f"`{value if isinstance(value, str) else json.dumps(value)}`"


if __name__ == "__main__":
    (DOCS / "configuration.md").write_text(configuration(), encoding="utf-8")
