"""Say what each of a target's senses is: by its typical uses, and the words around them."""

from collections import Counter
from collections.abc import Callable

import numpy as np
import pyarrow as pa

from sensedrift.corpora.records import Marked, Use
from sensedrift.models.vectors import Vectors, unit
from sensedrift.spelling import strip_pos

_TYPICAL_USES = 3
_WORDS = 6
_WINDOW = 12  # words on each side
_SIGNIFICANT = 2.6  # standard errors

_EXAMPLE = pa.struct(dict.fromkeys(["use_id", "period", "left", "word", "right"], pa.string()))
_SCHEMA = pa.schema(
    {
        "sense": pa.int32(),
        "uses": pa.int32(),
        "periods": pa.map_(pa.string(), pa.int32()),
        "context_words": pa.list_(pa.string()),
        "guessed_definition": pa.string(),
        "typical": pa.list_(_EXAMPLE),
    }
)


def describe_senses(
    uses: list[Use],
    vectors: Vectors,
    senses: list[int | None],
    define: Callable[[Vectors], str | None] | None = None,
) -> pa.Table:
    """A row for each sense. `define` guesses a definition from the mean of its vectors."""
    contexts, rows = [_context(use.lemma) for use in uses], []
    known = [index for index, sense in enumerate(senses) if sense is not None]
    everywhere = Counter(word for index in known for word in contexts[index])
    members: dict[int | None, list[int]] = {}
    for index in known:
        members.setdefault(senses[index], []).append(index)
    for sense, own in sorted(members.items()):
        centre = (directions := unit(vectors[own])).mean(axis=0)
        ranked = [uses[own[i]] for i in np.argsort(-directions @ centre, kind="stable")]
        distinct = list({use.token.text: None for use in ranked})[:_TYPICAL_USES]
        typical = [next(use for use in ranked if use.token.text == text) for text in distinct]
        here = Counter(word for index in own for word in contexts[index])
        rows.append(
            {
                "sense": sense,
                "uses": len(own),
                "periods": sorted(Counter(str(use.period) for use in ranked).items()),
                "context_words": distinctive(here, len(own), everywhere, len(known)),
                "guessed_definition": define and define(centre),
                "typical": [_example(use) for use in typical],
            }
        )
    return pa.Table.from_pylist(rows, _SCHEMA)


def distinctive(here: Counter[str], size: int, everywhere: Counter[str], total: int) -> list[str]:
    """The words that a larger share of this sense's uses have than of the other senses' uses.

    A word must be twice as likely here, which keeps most function words out without a list.
    """
    others, scores = total - size, {}
    for word, count in here.items() if others else ():
        share, elsewhere = count / size, (everywhere[word] - count) / others
        if count > 2 and share >= 2 * elsewhere:
            overall = everywhere[word] / total
            error = (overall * (1 - overall) * (1 / size + 1 / others)) ** 0.5
            scores[word] = (share - elsewhere) / error
    ranked = sorted(scores, key=lambda word: (-scores[word], word))
    return [word for word in ranked if scores[word] >= _SIGNIFICANT][:_WORDS]


def _context(lemmas: Marked) -> set[str]:
    words = lemmas.left.split()[-_WINDOW:] + lemmas.right.split()[:_WINDOW]
    return {word for word in map(strip_pos, words) if len(word) > 2 and word.isalpha()} - {
        lemmas.word
    }


def _example(use: Use) -> dict[str, str | None]:
    sides = {name: getattr(use.token, name) for name in ("left", "word", "right")}
    return {"use_id": use.id, "period": use.period, **sides}
