"""SemEval-2020 Task 1: two corpora in a token and a lemma version, with targets and gold."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, zip_longest

from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.spelling import nfc, split_pos, strip_pos
from sensedrift.text.files.sheets import Sheet
from sensedrift.text.formats.entries import Entry
from sensedrift.text.formats.survey import Survey
from sensedrift.text.gold.records import Gold
from sensedrift.text.gold.word_lists import read_gold, read_targets
from sensedrift.text.language.alignment import align
from sensedrift.text.language.text import Language
from sensedrift.text.records import Date, Origin, Sentence, Token
from sensedrift.text.sentences import Sentences, collect

_SURVEYED_LINES = 2000
_CORPUS_FILE = re.compile(r"(?:^|/)(corpus\d+)/(lemma|token)/[^/]+$")


def survey(source: Source, entries: Iterable[Entry]) -> Survey:
    entries = list(entries)
    result = Survey(Counter(Date(period=period) for period, _, _ in _versions(source, entries)))
    for period, lemma, token in _versions(source, entries):
        for line in islice((token or lemma).lines(source), _SURVEYED_LINES):
            result.see(Date(period=period), strip_pos(line))
    if listing := _named(entries, "targets.txt"):
        sheet = Sheet(listing.file, source.encoding, source.key)
        result.targets = [target.name for target in read_targets(sheet, result.warnings)]
    return result


def golds(
    source: Source, entries: list[Entry], periods: list[str], warnings: list[str]
) -> list[Gold]:
    values = {
        task: read_gold(Sheet(entry.file, source.encoding, source.key), task, warnings)
        for task in ("graded", "binary")
        if (entry := _named(entries, f"truth/{task}.txt"))
    }
    return [Gold(source.name, values.get("graded", {}), values.get("binary", {}))] if values else []


def read(source: Source, entries: Iterable[Entry], language: Language) -> Iterator[Sentences]:
    def sentences() -> Iterator[Sentence]:
        for period, lemma, token in _versions(source, entries):
            origin = Origin(f"{period}/{lemma.file.name.split('.')[0]}", Date(period=period))
            written = token.lines(source) if token else ()
            for lemma_line, token_line in zip_longest(lemma.lines(source), written):
                if token and None in (lemma_line, token_line):
                    raise InputError(
                        f"{token.file} and {lemma.file} differ in their number of lines."
                    )
                lemmas = nfc(lemma_line).split()
                if token:
                    pairs = align(strip_pos(nfc(token_line)).split(), lemmas, language)
                    tokens = [_token(*pair) for pair in pairs]
                else:
                    tokens = [_token(None, lemma) for lemma in lemmas]
                yield Sentence(origin, tokens, after_gap=True)  # They are shuffled.

    return collect(sentences())


@lru_cache(maxsize=500_000)
def _token(form: str | None, lemma: str) -> Token:
    """A token from a tagged lemma. Without a token version, the lemma is the form too."""
    bare, pos = split_pos(lemma)
    return Token(bare if form is None else form, bare, pos)


def _versions(source: Source, entries: Iterable[Entry]) -> list[tuple[str, Entry, Entry | None]]:
    """Each lemma file, with its period and its token version."""
    corpora: dict[str, dict[str, list[Entry]]] = {}
    for entry in entries:
        if place := _CORPUS_FILE.search(entry.name):
            corpora.setdefault(place[1], {"lemma": [], "token": []})[place[2]].append(entry)
    if len(corpora) < 2:
        raise InputError(
            f"{source.path} is no SemEval folder: it lacks corpus1/lemma or corpus2/lemma."
        )
    for period, versions in corpora.items():
        if len(versions["token"]) not in (0, len(versions["lemma"])):
            raise InputError(
                f"{source.path}: {period}/token and {period}/lemma differ in their files."
            )
    return [
        (period, lemma, token)
        for period, versions in corpora.items()
        for lemma, token in zip_longest(versions["lemma"], versions["token"])
    ]


def _named(entries: list[Entry], name: str) -> Entry | None:
    return next((entry for entry in entries if f"/{entry.name}".endswith(f"/{name}")), None)
