"""The folder with all that an adapter is trained and calibrated on, but for a teacher's vectors."""

from pathlib import Path
from typing import Any

import numpy as np

from sensedrift.models.goals import goal_vectors
from sensedrift.models.training.glossed import gloss_goals
from sensedrift.models.training.labels import Labelled, LeftOut, divide, write_goals, write_labelled
from sensedrift.models.training.semcor import example_uses, meanings_of, semcor_uses
from sensedrift.models.transformer import Encoder
from sensedrift.naming import stable_seed

_LOTS = 10**6


def write_labels(
    folder: Path,
    corpora: dict[str, Any],
    share: float,
    custom: list[Labelled],
    glossed: list[Labelled],
    left_out: LeftOut,
    definer: Encoder,
    gloss_reader: Encoder | None,
) -> None:
    """Write the uses to train on, the held-out ones, and the goals of their senses.

    Of SemCor's and WordNet's sentences, only a `share` is trained on.
    """
    wordnet, own = corpora["wordnet"], {*custom, *glossed}
    public = [*semcor_uses(corpora["semcor"], wordnet), *example_uses(wordnet)]
    training, held_out = divide(public, custom + glossed, left_out)
    training = [
        use
        for use in training
        if use in own or stable_seed(use.marked.text) % _LOTS < share * _LOTS
    ]
    glosses = {sense for use in glossed for sense in use.rivals}
    defined = [use for use in training + held_out if use.sense not in glosses]
    meanings = meanings_of(defined, custom, wordnet)
    goals, centre = goal_vectors(list(meanings.values()), definer)
    senses = sorted(glosses)
    if gloss_reader:
        goals = np.vstack([goals, gloss_goals(senses, gloss_reader, [*meanings.values()], goals)])
    write_labelled(training, folder / "training.parquet")
    write_labelled(held_out, folder / "held_out.parquet")
    write_goals([*meanings, *senses], goals, centre, folder / "goals.parquet")
