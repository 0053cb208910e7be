"""The senses' descriptions, for `sense_names.tsv` and for the report."""

from pathlib import Path
from typing import Any

import pandas as pd

from sensedrift.storage import read_label, read_table

MOST_WORDS = 50
_MOST_SENSES = 8
_SIDE = 160  # characters of an example

NAME_COLUMNS = {
    **dict.fromkeys(["target", "role"], "str"),
    **dict.fromkeys(["sense", "uses"], "Int64"),
    **dict.fromkeys(["context_words", "guessed_definition", "typical_use", "use_id"], "str"),
}


def name_rows(files: list[Path]) -> pd.DataFrame:
    rows = []
    for file in files:
        label = read_label(file)
        for sense in read_table(file).to_pylist():
            use = _shortened(sense["typical"][0])
            text = " ".join("{left}[{word}]{right}".format(**use).split())
            words = ", ".join(sense["context_words"])
            rows.append(label | sense | use | {"context_words": words, "typical_use": text})
    return pd.DataFrame(rows, columns=list(NAME_COLUMNS), dtype=object).astype(NAME_COLUMNS)


def sense_views(files: list[Path], ranked: list[str]) -> dict[str, dict[str, Any]]:
    """The largest senses of the first targets. Among many uses, a lone one counts as no sense."""
    labels = {file: read_label(file) for file in files}
    targets = {label["target"]: f for f, label in labels.items() if label["role"] == "target"}
    views = {}
    for target in (ranked or sorted(targets))[:MOST_WORDS]:
        if senses := read_table(targets[target]).to_pylist():
            shown = [s for s in senses if s["uses"] > 1 or senses[0]["uses"] < 5][:_MOST_SENSES]
            for sense in shown:
                sense["periods"] = dict(sense["periods"])
                sense["typical"] = list(map(_shortened, sense["typical"]))
            rest = sum(sense["uses"] for sense in senses[len(shown) :])
            views[target] = {"senses": shown, "other_uses": rest, "file": targets[target]}
    return views


def _shortened(use: dict[str, str]) -> dict[str, str]:
    left, right = use["left"], use["right"]
    return use | {
        "left": left if len(left) <= _SIDE else "… " + left[-_SIDE:].split(" ", 1)[-1],
        "right": right if len(right) <= _SIDE else right[:_SIDE].rsplit(" ", 1)[0] + " …",
    }
