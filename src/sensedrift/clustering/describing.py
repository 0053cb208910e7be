"""Say what each of a target's senses is: by its typical uses, and the words around them."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa

from sensedrift.clustering.mapping import flat_map, strangeness
from sensedrift.language.function_words import CLOSED_CLASSES
from sensedrift.language.letters import is_letters
from sensedrift.models.vectors import Vectors, unit
from sensedrift.records import Marked, Use
from sensedrift.spelling import strip_pos

_TYPICAL_USES = 4
_WORDS = 6
_WINDOW = 12  # words on each side
_SIGNIFICANT = 2.6  # standard errors

_MEMBER = pa.struct({"row": pa.int32(), **dict.fromkeys(["x", "y", "strangeness"], pa.float32())})
_SCHEMA = pa.schema(
    {
        "sense": pa.int32(),
        "uses": pa.int32(),
        "periods": pa.map_(pa.string(), pa.int32()),
        "context_words": pa.list_(pa.string()),
        "guessed_definition": pa.string(),
        "unknown": pa.bool_(),  # to the model
        "typical": pa.list_(pa.int32()),  # rows of the target's uses
        "members": pa.list_(_MEMBER),
    }
)


def describe_senses(
    uses: list[Use],
    vectors: Vectors,
    senses: list[int | None],
    periods: list[str],
    language: str,
    define: Callable[[Vectors], str | None] | None = None,
    unknown: int | None = None,
) -> pa.Table:
    """A row for each sense. `define` guesses a definition from the mean of its vectors.

    The model misreads a sense that is `unknown` to it, so that one gets none.
    """
    common = closed.function_words if (closed := CLOSED_CLASSES.get(language)) else frozenset()
    contexts, rows = [_context(use.lemma) - common for use in uses], []
    known = [index for index, sense in enumerate(senses) if sense is not None]
    everywhere = Counter(word for index in known for word in contexts[index])
    places = _places(uses, vectors, known, periods) if known else {}
    members: dict[int | None, list[int]] = {}
    for index in known:
        members.setdefault(senses[index], []).append(index)
    for sense, own in sorted(members.items()):
        centre = (directions := unit(vectors[own])).mean(axis=0)
        ranked = [own[i] for i in np.argsort(-directions @ centre, kind="stable")]
        here = Counter(word for index in own for word in contexts[index])
        rows.append(
            {
                "sense": sense,
                "uses": len(own),
                "periods": sorted(Counter(str(uses[row].period) for row in own).items()),
                "context_words": distinctive(here, len(own), everywhere, len(known)),
                "guessed_definition": define(centre) if define and sense != unknown else None,
                "unknown": sense == unknown,
                "typical": _typical(uses, ranked),
                "members": [places[row] for row in own],
            }
        )
    return pa.Table.from_pylist(rows, _SCHEMA)


def distinctive(here: Counter[str], size: int, everywhere: Counter[str], total: int) -> list[str]:
    """The words that a larger share of this sense's uses have than of the other senses' uses.

    A word must be twice as likely here, which keeps out most function words that no list has.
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
    return {word for word in map(strip_pos, words) if is_letters(word, 3)} - {lemmas.word}


def _typical(uses: list[Use], ranked: list[int]) -> list[int]:
    """The first rows with distinct sentences."""
    first: dict[str, int] = {}
    for row in ranked:
        first.setdefault(uses[row].token.text, row)
    return list(first.values())[:_TYPICAL_USES]


def _places(
    uses: list[Use], vectors: Vectors, known: list[int], periods: list[str]
) -> dict[int, dict[str, Any]]:
    """Only the word's first period and its last are set against each other."""
    order = np.array([periods.index(str(uses[row].period)) for row in known])
    early, late = order == order.min(), order == order.max()
    far = strangeness(vectors[known], early & ~late, late)
    return {
        row: {"row": row, "x": x, "y": y, "strangeness": None if np.isnan(distance) else distance}
        for row, (x, y), distance in zip(known, flat_map(vectors[known]), far, strict=True)
    }
