"""The nouns of a corpus that share a modifier or a head with a compound."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from sensedrift.config.sources import Target
from sensedrift.spelling import fold
from sensedrift.text.dates import Periods
from sensedrift.text.language.splitting import splits
from sensedrift.text.language.text import CAPITALISES_NOUNS, Language
from sensedrift.text.sentences import Sentences, folded

# Untagged English: a noun is a word that is often all that follows a determiner.
_DETERMINERS = ["the", "a", "an", "his", "its", "their", "our", "my", "your", "every"]
_AFTER_A_NOUN = [*".,;:!?", "of", "in", "is", "was", "are", "were", "has", "had", "which", "with"]
_NOUN_SHARE = 0.03


def sharing_a_constituent(
    compounds: list[Target],
    parts: list[Path],
    periods: Periods,
    lexicon: pd.DataFrame,
    language: Language,
    min_uses: int,
) -> list[Target]:
    shared = {fold(word) for target in compounds for word in (target.modifier, target.head) if word}
    if language.code == "en":
        return open_compounds(parts, periods, min_uses, shared)
    return closed_compounds(lexicon, language, min_uses, shared)


def open_compounds(
    parts: list[Path], periods: Periods, min_uses: int, constituents: set[str]
) -> list[Target]:
    """Noun–noun bigrams with one of the constituents, and `min_uses` in each period."""
    bigrams, framed, totals = Counter[tuple[str, str, int]](), Counter[str](), Counter[str]()
    for part in map(Sentences.load, parts):
        forms, lemmas = (folded(part.types[c]).to_pandas() for c in ("form", "lemma"))
        tags, tokens = part.types["pos"].to_pandas(), part.tokens
        verbal = forms.str.endswith(("ed", "ing")) & (forms != lemmas)
        noun = ((tags == "noun") | (tags == "") & ~verbal) & lemmas.str.isalpha()
        evident = (tags == "noun").to_numpy()[tokens]
        evident[1:-1] |= (
            forms.isin(_DETERMINERS).to_numpy()[tokens[:-2]]
            & noun.to_numpy()[tokens[1:-1]]
            & forms.isin(_AFTER_A_NOUN).to_numpy()[tokens[2:]]
        )
        for counter, counted in (totals, tokens), (framed, tokens[evident]):
            counts = pd.Series(np.bincount(counted, minlength=len(lemmas))).groupby(lemmas).sum()
            counter.update(counts[counts > 0].to_dict())
        shared, first, second = lemmas.isin(constituents).to_numpy(), tokens[:-1], tokens[1:]
        fits = noun.to_numpy()[first] & noun.to_numpy()[second] & (shared[first] | shared[second])
        fits[part.starts[1:-1] - 1] = False
        pairs = (lemmas.take(side[fits]) for side in (first, second))
        period = part.period_numbers(periods)[part.sentence_at(np.flatnonzero(fits))]
        bigrams.update(zip(*pairs, period.tolist(), strict=True))
    return [
        Target(name=f"{a} {b}", modifier=a, head=b)
        for a, b in sorted({key[:2] for key in bigrams})
        if all(bigrams[a, b, period] >= min_uses for period in range(len(periods)))
        and all(framed[word] >= _NOUN_SHARE * totals[word] for word in (a, b))
    ]


def closed_compounds(
    lexicon: pd.DataFrame, language: Language, min_uses: int, constituents: Iterable[str]
) -> list[Target]:
    """Nouns that start or end with one of the constituents, and have `min_uses` in each period."""
    nouns = lexicon[lexicon["pos"].isin(["", "noun"]) & lexicon["lemma"].str.isalpha()]
    if language.code in CAPITALISES_NOUNS:
        nouns = nouns[nouns["lemma"].str[0].str.isupper()]
    counts = nouns.drop(columns="pos").groupby("lemma").sum()
    wanted = set(constituents)
    return [
        Target(name=lemma, modifier=split.modifier, head=split.head)
        for lemma in counts.index[counts.min(axis=1) >= min_uses]
        for split in splits(lemma, language)[:1]
        if wanted & set(map(fold, split))
    ]
