"""An adapter's file: what makes a base model sense-tuned, and a card that says how it was made."""

from pathlib import Path

import numpy as np
from pydantic import BaseModel
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from sensedrift.errors import InputError
from sensedrift.storage import labelled, unlabelled


class Release(BaseModel):
    checkpoint: str
    revision: str


class Card(BaseModel):
    base: Release
    base_digest: str  # of the weights that the adapter is added to
    definer: Release
    centre: list[float]  # It is subtracted from the definer's vectors.
    cut: float  # Groups of uses that lie further apart, on average, are two senses.
    held_out: dict[str, float]  # figures on lemmas that were not trained on
    training: dict[str, float]
    lemmas: list[str]  # all that were trained on


def write_adapter(weights: dict[str, np.ndarray], card: Card, path: Path) -> None:
    save_file(weights, path, labelled(**card.model_dump()))


def read_card(path: Path) -> Card:
    try:
        with safe_open(path, "numpy") as file:
            return Card(**unlabelled(file.metadata() or {}, path))
    except (SafetensorError, OSError, KeyError, ValueError):
        raise InputError(f"{path} is no adapter of sensedrift's, or it is damaged.") from None
