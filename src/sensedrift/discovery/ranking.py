"""The vocabulary in order of how differently each word is used."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from sensedrift.corpora.dates import Periods
from sensedrift.discovery.candidates import candidates, lemma_evidence
from sensedrift.discovery.contexts import count_contexts
from sensedrift.discovery.shift import context_shifts
from sensedrift.errors import InputError


def rank_vocabulary(
    parts: list[Path],
    periods: Periods,
    *,
    language: str,
    min_uses: int,
    keep: Collection[str] = (),
    seed: int,
) -> pd.DataFrame:
    """Each candidate's `word`, `shift` and `uses`, the greatest shift first."""
    lemmas = lemma_evidence(parts, periods)
    words = candidates(lemmas, language, min_uses=min_uses, keep=keep)
    if len(words) < 2:
        raise InputError(
            f"discovery: fewer than two words have {min_uses} uses in each of two periods. "
            "Lower discovery.min_uses, or make the periods longer."
        )
    contexts = count_contexts(parts, periods, lemmas, words.index, seed=seed)
    shifts = context_shifts(contexts, min_uses=min_uses, seed=seed)
    table = pd.DataFrame({"word": words, "shift": shifts, "uses": lemmas["uses"][words.index]})
    return table.sort_values(["shift", "word"], ascending=[False, True], ignore_index=True)
