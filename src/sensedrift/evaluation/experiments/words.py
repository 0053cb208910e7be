"""A word's stored uses, vectors and senses."""

from dataclasses import dataclass, field

import pandas as pd

from sensedrift.models.vectors import UseVectors, Vectors
from sensedrift.senses.stored import Senses
from sensedrift.store.folders import Shard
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


def words_in(
    uses: Shard[Uses], vectors: Shard[UseVectors], senses: Shard[Senses], models: list[str]
) -> list[ModelledWord]:
    """A word has the files of those models that it was given to."""
    all_vectors, all_senses = vectors.by_model(models), senses.by_model(models)
    return [
        ModelledWord(
            file,
            {model: own[file.name] for model, own in all_vectors.items() if file.name in own},
            {model: own[file.name] for model, own in all_senses.items() if file.name in own},
        )
        for file in uses
    ]
