"""The lemmas of a corpus, and which of them discovery ranks."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from sensedrift.corpora.dates import Periods
from sensedrift.corpora.function_words import CLOSED_CLASSES, DETERMINERS
from sensedrift.corpora.language import CAPITALISES_NOUNS
from sensedrift.corpora.sentences import Sentences, folded

MAX_CANDIDATES = 20_000
_COMMONEST = 100  # Without a list of a language's function words, these are taken for them.
_DETERMINED = 0.25  # A common noun has a determiner within two words at least this often.
_EVIDENCE = ["inside", "capital", "determined", "tagged", "name"]


def count_lemmas(parts: list[Path], periods: Periods) -> pd.DataFrame:
    """By lemma in lower case, commonest first: its uses in each period, by number, and evidence.

    `inside` counts the uses after a word, of which `capital` have one, and `determined` follow a
    determiner. `tagged` have an open part of speech, of which `name` are names.
    """
    total = pd.DataFrame()
    for part in map(Sentences.load, parts):
        forms, pos = (part.types[column].to_pandas() for column in ("form", "pos"))
        period, tokens = np.repeat(part.period_numbers(periods), part.rows["length"]), part.tokens
        inside = np.roll(forms.str[-1:].str.isalnum().to_numpy()[tokens], 1)
        inside[part.starts[:-1]] = False
        determiner = forms.str.lower().isin(DETERMINERS).to_numpy()[tokens]
        evidence = [
            inside,
            inside & forms.str[:1].str.isupper().to_numpy()[tokens],
            inside & (np.roll(determiner, 1) | np.roll(determiner, 2)),
            (pos != "").to_numpy()[tokens],
            (pos == "name").to_numpy()[tokens],
        ]
        masks: dict[int | str, np.ndarray] = {n: period == n for n in range(len(periods))}
        masks |= {name: (period >= 0) & m for name, m in zip(_EVIDENCE, evidence, strict=True)}
        counts = {name: np.bincount(tokens[m], minlength=len(forms)) for name, m in masks.items()}
        frame = pd.DataFrame(counts, index=folded(part.types["lemma"]).to_pandas())
        total = pd.concat([total, frame]).groupby(level=0).sum()
    total["uses"] = total[list(range(len(periods)))].sum(axis=1)
    return total[total["uses"] > 0].sort_values("uses", ascending=False, kind="stable")


def candidates(
    lemmas: pd.DataFrame, language: str, *, min_uses: int, keep: Collection[str] = ()
) -> pd.Series:
    """The words with `min_uses` in two or more periods: each one's spelling, by its lemma."""
    word, counts = lemmas.index.to_series(), lemmas.drop(columns=["uses", *_EVIDENCE])
    closed, capital = CLOSED_CLASSES.get(language), lemmas["capital"] > lemmas["inside"] / 2
    function_word = word.isin(closed.function_words if closed else word[:_COMMONEST])
    name = capital.copy()
    if language in CAPITALISES_NOUNS:
        name &= lemmas["determined"] < _DETERMINED * lemmas["inside"]
    if lemmas["tagged"].sum() > lemmas["uses"].sum() / 4:
        function_word |= lemmas["tagged"] < lemmas["uses"] / 2
        name = lemmas["name"] > lemmas["tagged"] / 2
    number = word.str.contains(r"\d") | word.isin(closed.numbers if closed else ())
    function_word = ~number & (function_word | (word.str.len() < 2))
    wanted = word.map(lambda lemma: lemma[:1].isalnum()) & ((counts >= min_uses).sum(axis=1) > 1)
    for kind, found in ("function_words", function_word), ("numbers", number), ("names", name):
        wanted &= ~found | (kind in keep)
    return word.mask(capital, word.str.capitalize())[wanted].head(MAX_CANDIDATES)
