"""A word's stored uses, vectors and senses."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from sensedrift.frames import read_frame
from sensedrift.models.vectors import Vectors, read_vectors
from sensedrift.storage import read_label


@dataclass
class Word:
    """Each of the dictionaries has a file for each model."""

    uses_file: Path
    vector_files: dict[str, Path] = field(default_factory=dict)
    sense_files: dict[str, Path] = field(default_factory=dict)

    @cached_property
    def label(self) -> dict[str, Any]:
        return read_label(self.uses_file)

    @property
    def name(self) -> str:
        return str(self.label["target"])

    def uses(self) -> pd.DataFrame:
        return read_frame(self.uses_file)

    def vectors(self, model: str) -> Vectors:
        return read_vectors(self.vector_files[model])

    def senses(self, model: str) -> pd.DataFrame:
        return read_frame(self.sense_files[model])
