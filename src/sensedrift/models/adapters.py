"""An adapter's file: what makes an encoder sense-tuned, and a card that says how it was made."""

from pathlib import Path

import numpy as np
from pydantic import BaseModel
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from sensedrift.errors import InputError
from sensedrift.store.files import as_metadata, from_metadata
from sensedrift.store.settings import Settings

ADAPTER = "adapter.safetensors"  # in the folder of the job that trained it
LogOdds = tuple[float, float]  # The intercept and the slope of the probability of change.
LOG_ODDS = -0.88, 1.77  # the base models'


class Recipe(Settings):
    """How an adapter is trained."""

    epochs: float
    rank: int
    layers: int | None
    masked: float
    misspelled: float
    contrast: float
    learning_rate: float
    seed: int


class Release(BaseModel):
    checkpoint: str
    revision: str


class Card(BaseModel):
    base: Release
    base_digest: str  # of the weights that the adapter is added to
    definer: Release
    centre: list[float]  # It is subtracted from the definer's vectors.
    cut: float  # Groups of uses that lie further apart, on average, are two senses.
    log_odds: LogOdds = LOG_ODDS
    held_out: dict[str, float]  # figures on lemmas that were not trained on
    training: dict[str, float]
    lemmas: list[str]  # all whose labels were trained on, by it, its teacher or its start


def write_adapter(weights: dict[str, np.ndarray], card: Card, path: Path) -> None:
    save_file(weights, path, as_metadata(**card.model_dump()))


def read_card(path: Path) -> Card:
    try:
        with safe_open(path, "numpy") as file:
            stored = (file.metadata() or {})["sensedrift"]
            return Card(**from_metadata({"sensedrift": stored}, path))
    except (SafetensorError, OSError, KeyError, ValueError):
        raise InputError(f"{path} is no adapter of sensedrift's, or it is damaged.") from None


def layer_of(name: str) -> int | None:
    """The layer in the name of a map or its weights, from 0."""
    return next((int(step) for step in name.split(".") if step.isdecimal()), None)
