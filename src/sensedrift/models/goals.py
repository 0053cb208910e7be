"""The vector that a sense's uses are to point at: that of its definition."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from sensedrift.marked import Marked
from sensedrift.models.vectors import Vectors, unit

if TYPE_CHECKING:
    from sensedrift.models.transformer import Encoder

SHARPNESS = 15  # A sense's logit is this many times the cosine to its goal.
_BROADER = 0.5  # The weight of the hypernyms, which draws related senses together.


class Meaning(NamedTuple):
    texts: list[str]  # its definition, or else its uses
    broader: list[str]  # the definitions of its hypernyms


def meaning_of(synset: Any) -> Meaning:
    broader = synset.hypernyms() + synset.instance_hypernyms()
    return Meaning([synset.definition()], sorted(hypernym.definition() for hypernym in broader))


def goal_vectors(
    meanings: list[Meaning], encoder: "Encoder", centre: Vectors | None = None
) -> tuple[Vectors, Vectors]:
    """Each meaning's unit vector, and the centre subtracted: by default, the mean of all texts."""
    texts = sorted({text for meaning in meanings for text in meaning.texts + meaning.broader})
    last = (encoder.model.config.num_hidden_layers,)
    (vectors,) = encoder.embed([Marked(text, 0, len(text)) for text in texts], [last])
    vectors = unit(np.nan_to_num(vectors))
    centre = vectors.mean(axis=0) if centre is None else centre
    by_text = dict(zip(texts, unit(vectors - centre), strict=True))

    def mean(group: list[str]) -> Vectors:
        return unit(sum((by_text[text] for text in group), np.zeros_like(centre)))

    return unit(np.array([mean(m.texts) + _BROADER * mean(m.broader) for m in meanings])), centre
