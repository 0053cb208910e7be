"""A sample of every word's uses, in as little text as can be.

A word takes the sentences with the lowest lots. All words see the same lots, so each has a random
sample, and yet they share most of their sentences.
"""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd

from sensedrift.change.discovery.candidates import traits
from sensedrift.text.dates import Periods
from sensedrift.text.language.tokens import token_spans
from sensedrift.text.sentences import Sentences, folded, origins_in
from sensedrift.uses.documents import MIN_DOCUMENTS, with_few_documents
from sensedrift.uses.sampling import sentence_lots

_USES, _LEAST, _MOST = 150, 15, 50  # of a word in all, and their bounds in a period
_SIDE = 12  # tokens that are read on each side of a word
_REACH = 60  # tokens from a passage's first word to its last, at most


def draw(
    parts: list[Path], periods: Periods, words: pd.Series, *, keep_names: bool, seed: int
) -> pd.DataFrame:
    """Each use's `word` and `period` by number, `lot`, `part` and `token`, in the text's order.

    `words` are spellings by lemma. A word counts once in a sentence, and so does a sentence that is
    repeated. In another case, as in *White House*, it counts only where a period has little else.
    """
    kept, cell, small = list[pd.DataFrame](), ["word", "period"], words.str.islower().to_numpy()
    per_period = min(_MOST, max(_LEAST, _USES // len(periods)))

    def lowest(uses: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
        by_lot = uses.drop_duplicates([*keys, "lot"]).sort_values("lot", kind="stable")
        return by_lot.groupby(keys).head(per_period)

    for number, part in enumerate(map(Sentences.load, parts)):
        word = words.index.get_indexer(folded(part.types["lemma"]).to_pandas())[part.tokens]
        lower = part.types["form"].to_pandas().str.islower().to_numpy()[part.tokens]
        odd_case = np.where(small[word], traits(part)["capital"] & (not keep_names), lower)
        sentence = part.sentence_at(token := np.flatnonzero(word >= 0))
        matches = pd.DataFrame({"word": word[token], "part": number, "token": token}).assign(
            period=part.period_numbers(periods)[sentence],
            lot=sentence_lots(part, seed)[sentence],
            usual=~odd_case[token],
        )
        kept = [lowest(pd.concat([*kept, matches[matches["period"] >= 0]]), [*cell, "usual"])]
    (uses,) = kept
    uses = uses[uses["usual"] | (uses.groupby(cell)["usual"].transform("sum") < _LEAST)]
    return lowest(uses, cell).sort_values(["part", "token"], ignore_index=True)


def with_text(
    parts: list[Path], periods: Periods, drawn: pd.DataFrame, words: pd.Series
) -> Iterator[pd.DataFrame]:
    """Part by part, the uses with their `document`, `lemma`, `text`, `start` and `end`."""
    few = with_few_documents((origin for part in parts for origin in origins_in(part)), periods)
    by_sentence = np.array([period in few and few[period] < MIN_DOCUMENTS for period in periods])
    for _, uses in drawn.groupby("part"):
        part, tokens = Sentences.load(parts[uses["part"].iloc[0]]), uses["token"].to_numpy()
        forms, rows = part.types["form"].to_numpy(), list[tuple[str, int, int]]()
        for sentence, group in groupby(tokens, part.sentence_at):
            first, stop = part.starts[sentence], part.starts[sentence + 1]
            written = forms[part.tokens[first:stop]].tolist()
            text = part.texts[sentence].as_py() or " ".join(written)
            rows += _passages(text, token_spans(text, written), [token - first for token in group])
        yield uses.join(pd.DataFrame(rows, uses.index, ["text", "start", "end"])).assign(
            document=np.where(by_sentence[uses["period"]], uses["lot"], part.places(tokens)[0]),
            lemma=words.to_numpy()[uses["word"]],
        )


def _passages(
    text: str, spans: list[tuple[int, int]], places: list[int]
) -> Iterator[tuple[str, int, int]]:
    """Yield each word's passage and its span there. Words near each other share a passage."""
    groups = [places[:1]]
    for place in places[1:]:
        if place - groups[-1][-1] > 2 * _SIDE or place - groups[-1][0] > _REACH:
            groups.append([])
        groups[-1].append(place)
    for group in groups:
        start, end = spans[max(0, group[0] - _SIDE)][0], spans[: group[-1] + _SIDE + 1][-1][1]
        yield from ((text[start:end], spans[p][0] - start, spans[p][1] - start) for p in group)
