"""Write configuration.md from the typed config, and the rule graph into architecture.md."""

import ast
import inspect
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from sensedrift.config import change, compounds, compute, experiments, periods, schema, sources
from sensedrift.config.kinds import sense_tuned, transformer
from sensedrift.config.kinds.registry import KINDS

DOCS = Path(__file__).parent
OPENING = """# Configuration

<!-- Written by `make docs` from src/sensedrift/config. Edit it there. -->

A config is a YAML file that describes a study, and this page lists all its keys. `sensedrift init`
writes one to start from. Paths are relative to the config file. An unknown or repeated key is an
error. Words need no quotes: even `no` and `null` are read as words. The [glossary](glossary.md)
explains the terms.

```yaml
data: {format: table, path: letters.csv}
targets:
  - plant
  - {name: labour, forms: [labour, labor]}
models:
  sense_tuned: {kind: sense_tuned}
  bert: {kind: transformer, view: toklem, layers: [1, 12], standardize: true}
```

A model's `view` is what it reads: `token` is the text as written, `lemma` is all lemmas, and
`toklem` has only the target lemmatised.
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
    **{f"models: {name}": kind for name, kind in KINDS.items()},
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


def configuration() -> str:
    return OPENING + "".join(f"{line}\n" for item in SECTIONS.items() for line in _section(*item))


def _section(title: str, section: type[BaseModel]) -> Iterator[str]:
    yield from ["", f"## {title}", "", str(section.__doc__), ""]
    yield from ["| Key | Default | Meaning |", "|---|---|---|"]
    meanings, inherited = _meanings(section), sources.Source.model_fields
    for name, field in section.model_fields.items():
        if (
            name != "kind"
            and field.repr
            and not (section is sources.Background and name in inherited)
        ):
            choices = ", ".join(f"`{choice}`" for choice in _choices(field.annotation))
            more = f"See [below](#{name.replace('columns', 'datacolumns')})."
            has_more = name == "columns" or (section is schema.Config and name in SECTIONS)
            has_more |= name in ("train", "adapt")
            parts = [meanings.get(name), choices and f"Values: {choices}.", more * has_more]
            meaning = " ".join(filter(None, parts))
            yield f"| `{field.alias or name}` | {_default(field)} | {meaning} |"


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


def rule_graph() -> Iterator[str]:
    """Snakemake's own, for a run with the default model and PPMI. Implied edges are left out."""
    config = "data: {format: sotu}\ntargets: discover\nmodels:\n"
    config += "  tuned: {kind: sense_tuned, definitions: false}\n  svd: {kind: ppmi_svd}\n"
    with TemporaryDirectory() as folder:
        Path(folder, "config.yaml").write_text(config)
        command = [Path(sys.executable).with_name("sensedrift"), "run", "--rulegraph"]
        dot = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', dot))
    edges = {(names[a], names[b]) for a, b in re.findall(r"(\d+) -> (\d+)", dot) if a != b}

    def later(rule: str) -> set[str]:
        return {name for a, b in edges if a == rule for name in (b, *later(b))}

    for a, b in sorted(edges):
        if b != "all" and not any(b in later(other) for first, other in edges if first == a):
            yield f"  {a} --> {b}\n"


if __name__ == "__main__":
    (DOCS / "configuration.md").write_text(configuration(), encoding="utf-8")
    page, edges = DOCS / "architecture.md", "".join(rule_graph())
    text = re.sub(r"(?s)(?<=flowchart TD\n).*?(?=```)", edges, page.read_text(encoding="utf-8"))
    page.write_text(text, encoding="utf-8")
