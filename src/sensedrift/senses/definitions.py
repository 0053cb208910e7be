"""Guess which of a word's WordNet definitions a sense has."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import softmax

from sensedrift.models.goals import SHARPNESS, goal_vectors, meaning_of
from sensedrift.models.vectors import Vectors

if TYPE_CHECKING:
    from sensedrift.models.transformer import Encoder

_WORDNET_POS = {"noun": "n", "name": "n", "verb": "v", "adjective": "a", "adverb": "r"}
_NONE = 0.2  # Of the right definitions, 19 in 20 have a greater cosine.
_LIKELY = 2 / 3


@dataclass
class Dictionary:
    """WordNet's entries as vectors. The `definer` and `centre` must be those used in training."""

    wordnet: Any
    definer: "Encoder"
    centre: list[float]

    def entry(self, lemma: str, pos: str) -> tuple[list[str], Vectors]:
        """The lemma's definitions, and the vectors that their uses point at."""
        synsets = self.wordnet.synsets("_".join(lemma.split()), _WORDNET_POS.get(pos))
        if not synsets:
            return [], np.zeros((0, len(self.centre)))
        meanings = list(map(meaning_of, synsets))
        goals, _ = goal_vectors(meanings, self.definer, np.array(self.centre, np.float32))
        return [synset.definition() for synset in synsets], goals


def likeliest(definitions: list[str], cosines: Vectors) -> str | None:
    """The likely definition, if any, by the model's trained odds beside those of none fitting."""
    chances = softmax(SHARPNESS * np.append(cosines, _NONE))[:-1]
    return definitions[chances.argmax()] if chances.max() >= _LIKELY else None
