"""Guess which of a word's WordNet definitions a sense has."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from sensedrift.models.goals import goal_vectors, meaning_of
from sensedrift.models.transformer import Encoder
from sensedrift.models.vectors import Vectors

_WORDNET_POS = {"noun": "n", "name": "n", "verb": "v", "adjective": "a", "adverb": "r"}


@dataclass
class Dictionary:
    """The `definer` and the `centre` must be those that the model was trained with."""

    wordnet: Any
    definer: Encoder
    centre: list[float]

    def entry(self, lemma: str, pos: str) -> Callable[[Vectors], str] | None:
        """From a sense's vector to the nearest of the lemma's definitions, if it has any."""
        synsets = self.wordnet.synsets("_".join(lemma.split()), _WORDNET_POS.get(pos))
        if not synsets:
            return None
        meanings = list(map(meaning_of, synsets))
        goals, _ = goal_vectors(meanings, self.definer, np.array(self.centre, np.float32))
        return lambda vector: synsets[np.argmax(goals @ vector)].definition()
