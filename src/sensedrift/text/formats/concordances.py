"""Concordances as corpus programs export them: the left context, the keyword and the right."""

import re
from collections import Counter

from sensedrift.config.sources import Source
from sensedrift.spelling import column_key, tidy
from sensedrift.text.formats.cells import Record, cell
from sensedrift.text.language.letters import plain
from sensedrift.text.language.markup import without_markup
from sensedrift.text.language.readings import english_lemmas
from sensedrift.text.language.text import CAPITALISES_NOUNS, Language
from sensedrift.text.language.tokens import is_unspaced

KEYWORDS = ("kwic", "keyword", "hit", "node", "match", "query item", "node word", "word")

_LEFT = ("left", "left context", "context left", "context before", "pre", "before")
_RIGHT = ("right", "right context", "context right", "context after", "post", "after")
_DOCUMENTS = ("document", "docname", "file", "filename", "file name", "text id", "doc.id")
_STRUCTURE = re.compile(r"</?(?:s|p|doc|g)/?>")  # Sketch Engine's
_NO_SPACE = re.compile(r"[(\[“„«]\n|\n(?:[.,;:!?)\]”»]|['’]s\b)|^\n|\n$")

Numbered = list[tuple[int, Record]]


def as_uses(
    records: Numbered, source: Source, language: Language, name: str, warnings: list[str]
) -> Numbered:
    """Give a concordance's rows a sentence, a span and a target. Other tables stay as they are."""
    columns = {column for _, record in records for column in record}
    text = column_key(source.columns.text or "sentence")
    three = [next(filter(columns.__contains__, n), None) for n in (_LEFT, KEYWORDS, _RIGHT)]
    if text in columns or None in three:
        return records
    lines = [[_cleaned(record.get(str(column), "")) for column in three] for _, record in records]
    words = [word for _, word, _ in lines]
    lemmas, guessed, rows = _lemmas(words, language), Counter[str](), []
    for (number, record), (left, word, right) in zip(records, lines, strict=True):
        before = left + _space(left, word)
        target = cell(record, source.columns.target, "target", "lemma")
        guessed[lemmas[word]] += not target
        added = {
            text: before + word + _space(word, right) + right,
            "span": f"{len(before)}:{len(before) + len(word)}" * bool(word),
            "document": cell(record, None, *_DOCUMENTS),
            column_key(source.columns.target or "target"): target or lemmas[word],
        }
        rows.append((number, record | added))
    if len(+guessed) > 1:
        listed = ", ".join(f"{lemma} {count}" for lemma, count in (+guessed).most_common(10))
        warnings.append(
            f"{name}: the keywords are taken for {len(+guessed)} words: {listed}. If they are "
            'forms of one, name it in a column "target".'
        )
    return rows


def _cleaned(text: str) -> str:
    return " ".join(plain(without_markup(_STRUCTURE.sub(" ", text), Counter())).split())


def _space(left: str, right: str) -> str:
    a, b = left[-1:], right[:3]
    return " " * (not (_NO_SPACE.search(f"{a}\n{b}") or (is_unspaced(a) and is_unspaced(b[:1]))))


def _lemmas(words: list[str], language: Language) -> dict[str, str]:
    """Each keyword's lemma. Of several, that with most rows counts, so *lives* follows *life*."""
    readings = {word: _readings(word, language) for word in words}
    rows = Counter(lemma for word in words for lemma in readings[word])
    return {word: max(lemmas, key=rows.__getitem__) for word, lemmas in readings.items()}


def _readings(word: str, language: Language) -> list[str]:
    """The lemmas that a keyword may have, the likeliest first."""
    written = tidy(word) if language.code in CAPITALISES_NOUNS else tidy(word).lower()
    *first, last = written.strip('.,;:!?"()').split(" ")
    lemmas = [language.token(last).lemma] if last else []
    if language.code == "en" and language.has_dictionary:
        lemmas += [lemma for known in english_lemmas(last).values() for lemma in known]
    return list(dict.fromkeys(" ".join([*first, lemma]) for lemma in [*lemmas, last]))
