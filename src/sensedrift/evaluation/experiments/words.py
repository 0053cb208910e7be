"""A word's stored uses, vectors and senses."""

from dataclasses import dataclass, field

import pandas as pd

from sensedrift.models.vectors import UseVectors, Vectors
from sensedrift.senses.stored import Senses
from sensedrift.uses.tables import Uses


@dataclass
class ModelledWord:
    """Each of the dictionaries has a file for each model."""

    uses_file: Uses
    vector_files: dict[str, UseVectors] = field(default_factory=dict)
    sense_files: dict[str, Senses] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.uses_file.name.target

    def uses(self) -> pd.DataFrame:
        return self.uses_file.table().to_pandas()

    def vectors(self, model: str) -> Vectors:
        return self.vector_files[model].read()

    def senses(self, model: str) -> pd.DataFrame:
        return self.sense_files[model].table().to_pandas()
