"""A use within its document."""

from typing import NamedTuple

import numpy as np

from sensedrift.errors import InputError
from sensedrift.marked import Marked
from sensedrift.text.records import Use
from sensedrift.uses.concordance import Parts
from sensedrift.uses.finding import use_at

GAP = "[…]"


class Passage(NamedTuple):
    use: Use
    before: str = ""
    after: str = ""
    left_out: int = 0  # of the document's sentences


def passage(text: Parts, use_id: str, word: str, reach: int) -> Passage:
    """Give the use, whose token starts the `word`, with `reach` sentences on each side."""
    document, _, offset = use_id.rpartition("#")
    origins, sentences = text.origins[text.origins["document"] == document], []
    for number, rows in origins.groupby("part") if offset.isdecimal() else ():
        part = text.load(number)
        inside = np.isin(part.rows["origin"], rows.index - text.first_origins[number])
        firsts, lengths = (part.rows[c].to_numpy()[inside].tolist() for c in ("offset", "length"))
        indices = np.flatnonzero(inside).tolist()
        sentences += [(part, *row) for row in zip(indices, firsts, lengths, strict=True)]
    holding = (n for n, (*_, first, size) in enumerate(sentences) if int(offset) < first + size)
    if (at := next(holding, None)) is None:
        raise InputError(f'the text has no use with the id "{use_id}". It may have been edited.')
    part, index, first, _ = sentences[at]
    use = use_at(part, int(part.starts[index]) + int(offset) - first, 1, "")
    use = use.in_period([*text.periods, None][part.period_numbers(text.periods)[index]])
    if word and (token := use.token).text.startswith(word, token.start):
        use = use._replace(token=Marked(token.text, token.start, token.start + len(word)))
    shown = range(max(0, at - reach), min(len(sentences), at + reach + 1))
    texts = []
    for n in shown:
        part, index, *_ = sentences[n]
        texts += [GAP] * (n > shown[0] and part.rows["after_gap"][index].as_py())
        texts.append(part.text(index) if n != at else "\0")
    middle = texts.index("\0")
    sides = " ".join(texts[:middle]), " ".join(texts[middle + 1 :])
    return Passage(use, *sides, len(sentences) - len(shown))
