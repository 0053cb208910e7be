"""A sample of every word's uses, in as little text as can be.

A word takes the sentences with the lowest lots. All words see the same lots, so each has a random
sample, and yet they share most of their sentences.
"""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd

from sensedrift.corpora.dates import Periods
from sensedrift.corpora.sentences import Sentences, folded, origins_in
from sensedrift.discovery.candidates import traits
from sensedrift.language.tokens import token_spans
from sensedrift.uses.documents import with_few_documents
from sensedrift.uses.sampling import sentence_lots

_USES, _LEAST, _MOST = 150, 15, 50  # of a word in all, and their bounds in a period
_SIDE = 12  # tokens that are read on each side of a word
_REACH = 60  # tokens from a passage's first word to its last, at most
_DOCUMENTS = 4  # A period with fewer goes by its sentences.


def draw(
    parts: list[Path], periods: Periods, words: pd.Series, *, keep_names: bool, seed: int
) -> pd.DataFrame:
    """Each use's `word` and `period` by number, `lot`, `part` and `token`, in the text's order.

    `words` are spellings by lemma. A word counts once in a sentence, and so does a sentence that is
    repeated. With a capital, as in *White House*, a word in lower case is taken for a name.
    """
    kept, cell, small = list[pd.DataFrame](), ["word", "period"], words.str.islower().to_numpy()
    for number, part in enumerate(map(Sentences.load, parts)):
        word = words.index.get_indexer(folded(part.types["lemma"]).to_pandas())[part.tokens]
        is_name = traits(part)["capital"] & small[word] & (not keep_names)
        sentence = part.sentence_at(token := np.flatnonzero((word >= 0) & ~is_name))
        found = pd.DataFrame({"word": word[token], "part": number, "token": token}).assign(
            period=part.period_numbers(periods)[sentence], lot=sentence_lots(part, seed)[sentence]
        )
        both = pd.concat([*kept, found[found["period"] >= 0]]).drop_duplicates([*cell, "lot"])
        by_lot = both.sort_values("lot", kind="stable").groupby(cell)
        kept = [by_lot.head(min(_MOST, max(_LEAST, _USES // len(periods))))]
    return kept[0].sort_values(["part", "token"], ignore_index=True)


def with_text(
    parts: list[Path], periods: Periods, drawn: pd.DataFrame, words: pd.Series
) -> Iterator[pd.DataFrame]:
    """Part by part, the uses with their `document`, `lemma`, `text`, `start` and `end`."""
    few = with_few_documents((origin for part in parts for origin in origins_in(part)), periods)
    by_sentence = np.array([few.get(period, _DOCUMENTS) < _DOCUMENTS for period in periods])
    for _, uses in drawn.groupby("part"):
        part, tokens = Sentences.load(parts[uses["part"].iloc[0]]), uses["token"].to_numpy()
        forms, rows = part.types["form"].to_numpy(), list[tuple[str, int, int]]()
        for sentence, own in groupby(tokens, part.sentence_at):
            first, stop = part.starts[sentence], part.starts[sentence + 1]
            written = forms[part.tokens[first:stop]].tolist()
            text = part.rows["text"][sentence].as_py() or " ".join(written)
            rows += _passages(text, token_spans(text, written), [token - first for token in own])
        yield uses.join(pd.DataFrame(rows, uses.index, ["text", "start", "end"])).assign(
            document=np.where(by_sentence[uses["period"]], uses["lot"], part.places(tokens)[0]),
            lemma=words.to_numpy()[uses["word"]],
        )


def _passages(
    text: str, spans: list[tuple[int, int]], places: list[int]
) -> Iterator[tuple[str, int, int]]:
    """Words that are near each other share one."""
    groups = [places[:1]]
    for place in places[1:]:
        if place - groups[-1][-1] > 2 * _SIDE or place - groups[-1][0] > _REACH:
            groups.append([])
        groups[-1].append(place)
    for group in groups:
        start, end = spans[max(0, group[0] - _SIDE)][0], spans[: group[-1] + _SIDE + 1][-1][1]
        yield from ((text[start:end], spans[p][0] - start, spans[p][1] - start) for p in group)
