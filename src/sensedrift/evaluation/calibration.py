"""On lemmas that were not trained on: where two senses part, and how well the model does."""

from collections import defaultdict
from typing import SupportsFloat

import numpy as np

from sensedrift.errors import InputError
from sensedrift.evaluation.metrics import ari
from sensedrift.models.training.labels import Labelled
from sensedrift.models.vectors import Vectors, present
from sensedrift.senses.clusterings.average import senses_apart

CUTS = [round(0.05 * step, 2) for step in range(2, 20)]
_FEWEST_USES, _MOST_USES = 10, 200


def calibrate(
    uses: list[Labelled], vectors: Vectors, goals: dict[str, Vectors]
) -> tuple[float, dict[str, float]]:
    """The cut that finds the supersenses of nouns and verbs best, and the figures behind it.

    WordNet's own senses are finer than those that people agree on, so they would cut too low.
    """
    has = np.flatnonzero(present(vectors))
    uses, vectors = [uses[row] for row in has], vectors[has]
    words = defaultdict(list)
    for row, use in enumerate(uses):
        if (pos := use.coarse.split(".")[0]) in ("noun", "verb"):
            words[use.lemma, pos].append(row)
    groups = [rows[:_MOST_USES] for rows in words.values() if len(rows) >= _FEWEST_USES]
    if not groups:
        raise InputError(
            f"train: no held-out noun or verb has {_FEWEST_USES} uses to calibrate on."
        )

    def agreement(cut: float) -> float:
        scores = (ari([uses[i].coarse for i in g], senses_apart(vectors[g], cut)) for g in groups)
        return float(np.mean(list(scores)))

    by_cut = {cut: agreement(cut) for cut in CUTS}
    best = [cut for cut in CUTS if by_cut[cut] == max(by_cut.values())]
    ambiguous = [(use, v) for use, v in zip(uses, vectors, strict=True) if len(use.rivals) > 1]
    right = [use.sense == max(use.rivals, key=lambda s: goals[s] @ v) for use, v in ambiguous]
    figures: dict[str, SupportsFloat] = {
        "words": len(groups),
        **{f"ari_at_{cut}": value for cut, value in by_cut.items()},
        "ari_of_one_sense": agreement(2),
        "ambiguous_uses": len(ambiguous),
        "sense_accuracy": np.mean(right),
        "first_sense_accuracy": np.mean([use.sense == use.rivals[0] for use, _ in ambiguous]),
    }
    return best[len(best) // 2], {name: round(float(value), 4) for name, value in figures.items()}
