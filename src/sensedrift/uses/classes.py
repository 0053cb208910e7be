"""Targets that take in words of two classes, as *billig* does the verb *billigen*."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from sensedrift.config.sources import Target
from sensedrift.text.dates import Periods
from sensedrift.text.language.readings import PAST, TAGGERS
from sensedrift.text.language.text import Language
from sensedrift.text.sentences import Sentences
from sensedrift.uses.finding import finder
from sensedrift.uses.matching import has_tags, tagged_at

Classes = dict[str, Counter[str]]  # by part of speech, the forms

MOST_TARGETS = 300  # are looked at, since the tagger is slow
_MOST_PARTS, _USES = 6, 120  # of the corpus, and of each target
_LEAST_SHARE, _LEAST_USES = 0.05, 3  # Below that, the tagger's errors would count.


def mixed_classes(
    parts: list[Path], targets: list[Target], periods: Periods, language: Language
) -> Iterator[tuple[str, Classes]]:
    """The targets without a `pos` that have two classes in an even choice of their uses."""
    words = [t for t in targets if not t.pos and " " not in t.name][:MOST_TARGETS]
    find, seen = finder([(word, None) for word in words], language), defaultdict[str, Classes](dict)
    chosen = _evenly(np.arange(len(parts) * bool(words)), _MOST_PARTS)
    for part in (Sentences.load(parts[number]) for number in chosen):
        if not ((is_tagged := has_tags(part)) or language.code in TAGGERS):
            continue
        in_a_period = part.period_numbers(periods) >= 0
        for word, (starts, _) in zip(words, find(part), strict=True):
            for at in _evenly(starts[in_a_period[part.sentence_at(starts)]], _USES // len(chosen)):
                form, _, pos = part.types.slice(part.tokens[at], 1).to_pylist()[0].values()
                pos = pos if is_tagged else tagged_at(part, at, language.code).replace(PAST, "verb")
                seen[word.name].setdefault(pos, Counter())[form] += 1
    for name, classes in seen.items():
        least = max(_LEAST_USES, _LEAST_SHARE * sum(forms.total() for forms in classes.values()))
        common = {pos: forms for pos, forms in classes.items() if pos and forms.total() >= least}
        if len(common) > 1:
            yield name, dict(sorted(common.items(), key=lambda item: -item[1].total()))


def _evenly(values: np.ndarray, most: int) -> list[int]:
    count = min(most, len(values))
    return list(values[np.arange(count) * len(values) // max(count, 1)].tolist())
