"""The lemmas of a corpus, and which of them discovery ranks."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from sensedrift.models.vectors import Flags
from sensedrift.text.dates import Periods
from sensedrift.text.language.function_words import CLOSED_CLASSES, DETERMINERS
from sensedrift.text.language.readings import is_german_name
from sensedrift.text.language.text import CAPITALISES_NOUNS
from sensedrift.text.sentences import Sentences, folded
from sensedrift.uses.lexicon import count_lemmas

MAX_CANDIDATES = 20_000
_COMMONEST = 100  # Without a list of a language's function words, these are taken for them.
_DETERMINED = 0.25  # A common noun has a determiner within two words at least this often.
_EVIDENCE = ["inside", "capital", "determined", "tagged", "name"]


def lemma_evidence(parts: list[Path], periods: Periods) -> pd.DataFrame:
    """By lemma in lower case, commonest first: its uses in each period, by number, and evidence.

    `inside` counts the uses after a word, of which `capital` have one, and `determined` follow a
    determiner. `tagged` have an open part of speech, of which `name` are names.
    """
    counts, numbers = count_lemmas(parts, periods, traits), list(range(len(periods)))
    counts = counts.rename(columns={str(number): number for number in numbers})
    lemma, pos = folded(pa.array(counts.pop("lemma"))).to_pandas(), counts.pop("pos")
    uses = counts[numbers].sum(axis=1)
    counts = counts.assign(tagged=uses * (pos != ""), name=uses * (pos == "name"), uses=uses)
    total = counts.groupby(lemma.to_numpy()).sum()
    return total[total["uses"] > 0].sort_values("uses", ascending=False, kind="stable")


def traits(part: Sentences) -> dict[str, Flags]:
    forms, tokens = part.types["form"].to_pandas(), part.tokens
    inside = np.roll(forms.str[-1:].str.isalnum().to_numpy()[tokens], 1)
    inside[part.starts[:-1]] = False
    determiner = forms.str.lower().isin(DETERMINERS).to_numpy()[tokens]
    return {
        "inside": inside,
        "capital": inside & forms.str[:1].str.isupper().to_numpy()[tokens],
        "determined": inside & (np.roll(determiner, 1) | np.roll(determiner, 2)),
    }


def candidates(
    lemmas: pd.DataFrame,
    language: str,
    *,
    min_uses: int,
    keep: Collection[str] = (),
    periods: int = 2,
) -> pd.Series:
    """The words with `min_uses` in so many `periods`: each one's spelling, by its lemma.

    They are the content words: no function word, number or name, unless those are to `keep`.
    """
    word, counts = lemmas.index.to_series(), lemmas.drop(columns=["uses", *_EVIDENCE])
    frequent = (counts >= min_uses).sum(axis=1) >= periods
    closed, capital = CLOSED_CLASSES.get(language), lemmas["capital"] > lemmas["inside"] / 2
    function_word = word.isin(closed.function_words if closed else word[:_COMMONEST])
    if closed:
        function_word |= word.str.contains("'.{1,2}$")  # It ends in one, as "gibt's" does.
    name = capital.copy()
    if language in CAPITALISES_NOUNS:
        determined = lemmas["determined"] / lemmas["inside"]
        name &= determined < _DETERMINED
        if language == "de":  # In speech and dialect, names take an article too.
            unsure = capital & ~name & (determined < 2 * _DETERMINED) & frequent
            name |= word.isin(list(filter(is_german_name, word[unsure])))
    if lemmas["tagged"].sum() > lemmas["uses"].sum() / 4:
        function_word |= lemmas["tagged"] < lemmas["uses"] / 2
        name = lemmas["name"] > lemmas["tagged"] / 2
    number = word.str.contains(r"\d") | word.isin(closed.numbers if closed else ())
    function_word = ~number & (function_word | (word.str.len() < 2))
    wanted = word.map(lambda lemma: lemma[:1].isalnum()) & frequent
    for kind, is_kind in ("function_words", function_word), ("numbers", number), ("names", name):
        wanted &= ~is_kind | (kind in keep)
    return word.mask(capital, word.str.capitalize())[wanted].head(MAX_CANDIDATES)
