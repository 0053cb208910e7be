"""A table's own sentences as uses, and which uses need a vector."""

import re
from collections import Counter
from collections.abc import Iterator

from sensedrift.config.sources import Target
from sensedrift.marked import Marked
from sensedrift.naming import digest
from sensedrift.senses.corrections.labels import Act, Label
from sensedrift.spelling import strip_pos
from sensedrift.text.language.letters import plain
from sensedrift.text.language.text import Language
from sensedrift.text.records import Origin, Use

_MOST_READ = 100  # of one act


def as_use(label: Label, target: Target, language: Language) -> Use | None:
    """Make a use of a definition, read after its word, or of an example, which may bracket it."""
    lemma, text = strip_pos(target.lemma), plain(label.text)
    if label.act == Act.DEFINITION:
        marked = Marked.join("", lemma, f": {text}")
    else:
        marked = _marked(text, list(map(strip_pos, target.spellings)), language)
    use = Use(label.id, Origin(label.act), marked, language.lemmatized(marked, lemma))
    return use if marked.word else None


def to_read(labels: list[Label], sampled: set[str]) -> Iterator[Label]:
    """The labels beyond the sample that need a vector. More of one act would teach little."""
    counts = Counter[tuple[str, ...]]()
    for label in sorted(labels, key=lambda label: digest(label.id)):
        if label.id and label.id not in sampled and label.act != Act.EXCLUDE:
            counts[act := (label.table or label.act_id, label.act, label.sense, label.goal)] += 1
            yield from [label] * (counts[act] <= _MOST_READ)


def _marked(text: str, spellings: list[str], language: Language) -> Marked:
    for marks in re.finditer(r"\[([^\[\]]+)\]", text):
        if any(language.find(marks[1], spelling).word for spelling in spellings):
            return Marked.join(text[: marks.start()], marks[1], text[marks.end() :])
    matches = (language.find(text, spelling) for spelling in spellings)
    return max(matches, key=lambda match: bool(match.word))
