"""The state of each period's text. Dirt in one period alone would read as change."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from sensedrift.spelling import is_word
from sensedrift.store.files import recall_json, write_json
from sensedrift.text.dates import Periods, period_of
from sensedrift.text.language.letters import is_letters
from sensedrift.text.language.text import Language
from sensedrift.text.records import Date
from sensedrift.text.sentences import Corpus, Sentences, tokens_in

CONDITION = "condition.parquet"
UNLIKE = "the texts are unlike"  # how the note begins

_REPAIRS = "repairs.json"
_MOST_PARTS = 4  # of a period are looked at
_MOST_WORDS = 50_000  # are looked up, evenly spread over a part
_ENOUGH = 2000  # tokens, to tell a period's condition by
_LONG = 8  # tokens. A shorter sentence recurs in any text.
_MORE_UNKNOWN, _TIMES = 5, 4  # points; and of the rarer punctuation or capitals
_COUNTED = ["tokens", "sentences", "marks", "capitals", "looked up", "unknown", "repeats"]


def write_repairs(repairs: dict[Date, Counter[str]], folder: Path) -> None:
    rows = [[date, dict(+counts)] for date, counts in repairs.items() if +counts]
    write_json({"repairs": rows}, folder / _REPAIRS)


def condition(corpus: Corpus, periods: Periods, language: Language) -> pd.DataFrame:
    """A row for each period: its tokens, some percentages, and the count of each repair."""
    parts = corpus.parts
    sizes = np.array([tokens_in(part, periods) for part in parts]).reshape(-1, len(periods))
    counts = {period: Counter[str]() for period in periods}
    for number, period in enumerate(periods):
        indices = np.flatnonzero(sizes[:, number])
        for index in indices[:: max(1, len(indices) // _MOST_PARTS)][:_MOST_PARTS]:
            part = Sentences.load(parts[index])
            counts[period].update(_counts(part, part.period_numbers(periods) == number, language))
    n = pd.DataFrame(list(counts.values()), list(periods), _COUNTED, dtype=float)
    table = pd.DataFrame(
        {
            "tokens": sizes.sum(axis=0),
            "tokens a sentence": n["tokens"] / n["sentences"],
            "% punctuation": 100 * n["marks"] / n["tokens"],
            "% capitalised": 100 * n["capitals"] / n["tokens"],
            "% unknown words": 100 * n["unknown"] / n["looked up"],
            "% repeated sentences": 100 * n["repeats"] / n["sentences"],
        }
    )
    return table.round(1).join(_repairs(corpus, periods)).rename_axis("period").reset_index()


def _counts(part: Sentences, chosen: np.ndarray, language: Language) -> dict[str, int]:
    lengths = part.rows["length"].to_numpy()
    forms = np.array(part.types["form"].to_pylist(), object)
    tokens = part.tokens[np.repeat(chosen, lengths)]
    every = np.bincount(tokens, minlength=len(forms))
    spread = np.bincount(tokens[:: len(tokens) // _MOST_WORDS + 1], minlength=len(forms))
    # Names are in no dictionary, so only words in lower case are looked up.
    looked_up = [
        t for t in np.flatnonzero(spread) if is_letters(forms[t]) and not forms[t][0].isupper()
    ]
    looked_up *= language.has_dictionary
    hashes = np.add.reduceat(pd.util.hash_array(forms)[part.tokens], part.starts[:-1])
    long = hashes[chosen & (lengths >= _LONG)]
    values = (
        len(tokens),
        chosen.sum(),
        sum(n for form, n in zip(forms, every, strict=True) if form and not is_word(form)),
        sum(n for form, n in zip(forms, every, strict=True) if form[:1].isupper()),
        spread[looked_up].sum(),
        sum(spread[t] for t in looked_up if not language.knows(forms[t])),
        len(long) - len(np.unique(long)),
    )
    return dict(zip(_COUNTED, map(int, values), strict=True))


def _repairs(corpus: Corpus, periods: Periods) -> pd.DataFrame:
    totals = {period: Counter[str]() for period in periods}
    for folder in corpus:
        for date, counts in recall_json(folder / _REPAIRS).get("repairs", []):
            if period := period_of(Date(*date), periods):
                totals[period].update(counts)
    table = pd.DataFrame(list(totals.values()), list(periods))
    return table.fillna(0).astype(int).sort_index(axis=1)


def differences(table: pd.DataFrame, pair: tuple[str, str]) -> Iterator[str]:
    """Describe the differences between two periods that are enough to make stable words differ."""
    rows = table.set_index("period").reindex(list(pair))
    if not (rows["tokens"] >= _ENOUGH).all():
        return
    for name in ("punctuation", "capitalised", "unknown words"):
        a, b = shares = rows[f"% {name}"]
        low, high = shares.min(), shares.max()
        if high - low >= _MORE_UNKNOWN if name == "unknown words" else high > _TIMES * low + 1:
            yield f"{a:g}% {name} in {pair[0]} and {b:g}% in {pair[1]}"
