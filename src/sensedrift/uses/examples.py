"""The uses that a table of senses names, and its own sentences as uses."""

import re
from collections import Counter
from collections.abc import Iterator

from sensedrift.language.letters import plain
from sensedrift.language.text import Language
from sensedrift.naming import digest
from sensedrift.records import Label, Marked, Origin, Use
from sensedrift.sections.sources import Target
from sensedrift.spelling import strip_pos
from sensedrift.stored.files import read_json
from sensedrift.stored.shards import Folder

PICKED, NOTES = "picked", "notes/labels.json"  # in the shard's folder

_MOST_READ = 100  # of one sense
_MOST_NAMED = 50


def as_use(label: Label, target: Target, language: Language) -> Use | None:
    """A definition is read after its word. An example has the word, perhaps in brackets."""
    lemma, text = strip_pos(target.lemma), plain(label.text)
    if label.kind == "definition":
        marked = Marked.join("", lemma, f": {text}")
    else:
        marked = _marked(text, list(map(strip_pos, target.spellings)), language)
    use = Use(label.id, Origin(label.kind), marked, language.lemmatized(marked, lemma))
    return use if marked.word else None


def to_read(labels: list[Label], uses: dict[str, Use]) -> Iterator[Use]:
    """Those of the `uses` that need a vector. More of one sense would teach little."""
    counts = Counter[str | None]()
    for label in sorted(labels, key=lambda label: (label.is_use, digest(label.id))):
        if label.sense and label.id in uses:
            counts[label.sense] += 1
            yield from [uses[label.id]] * (counts[label.sense] <= _MOST_READ)
        yield from (uses[other] for other in label.beside if other in uses)


def named_ids(labels: list[Label]) -> list[str]:
    """Of uses, and of the table's own texts."""
    return sorted({use for label in labels for use in (label.id, *label.beside)})


def unmatched_rows(labelled: list[Folder]) -> list[str]:
    """A warning for each of the first, and one for the rest."""
    found = [text for folder in labelled for text in read_json(folder / NOTES)["unmatched"]]
    more = len(found) - _MOST_NAMED
    return found[:_MOST_NAMED] + [f"{more:,} more rows of senses match nothing."] * (more > 0)


def _marked(text: str, spellings: list[str], language: Language) -> Marked:
    for marks in re.finditer(r"\[([^\[\]]+)\]", text):
        if any(language.find(marks[1], spelling).word for spelling in spellings):
            return Marked.join(text[: marks.start()], marks[1], text[marks.end() :])
    return max((language.find(text, own) for own in spellings), key=lambda one: bool(one.word))
