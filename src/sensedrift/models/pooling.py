"""How a model that sentence-transformers has saved makes one vector of a text."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from sensedrift.errors import InputError

_MODES = {"pooling_mode_mean_tokens": "mean", "pooling_mode_cls_token": "cls"}


class Pooling(NamedTuple):
    mode: str  # mean or cls
    max_length: int | None
    lower_case: bool


def read_pooling(folder: Path) -> Pooling:
    def read(name: str) -> Any:
        try:
            return json.loads((folder / name).read_text(encoding="utf-8"))
        except (OSError, ValueError):
            raise InputError(
                f"{folder} has no readable {name}, so it is no sentence-transformers model."
            ) from None

    modules = {module["type"].split(".")[-1]: module["path"] for module in read("modules.json")}
    if unknown := modules.keys() - {"Transformer", "Pooling", "Normalize"}:
        raise InputError(f"{folder} has a {min(unknown)} module, which is not supported.")
    pooling = read(f"{modules.get('Pooling', '1_Pooling')}/config.json")
    modes = [
        on if key == "pooling_mode" else _MODES.get(key, key)
        for key, on in pooling.items()
        if key.startswith("pooling_mode") and on
    ]
    if modes not in (["mean"], ["cls"]):
        raise InputError(f"{folder} pools by {modes}. Only the mean or the CLS token is supported.")
    limits = read("sentence_bert_config.json")
    return Pooling(modes[0], limits.get("max_seq_length"), bool(limits.get("do_lower_case")))
