"""Read a source, whatever its format."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from importlib import import_module
from pathlib import Path
from types import ModuleType

from sensedrift.config.formats import FORMATS
from sensedrift.config.sources import Source
from sensedrift.naming import digest
from sensedrift.text.dates import Periods, natural_periods, period_pairs
from sensedrift.text.formats.cells import check_columns, columns_named
from sensedrift.text.formats.entries import Contents, Listed, entries
from sensedrift.text.formats.survey import Survey
from sensedrift.text.gold.judgments import mean_across
from sensedrift.text.language.alignment import align
from sensedrift.text.language.excerpts import chosen
from sensedrift.text.language.text import Language
from sensedrift.text.records import Sentence, Token, Use
from sensedrift.text.sentences import Sentences, collect


def _reader(source: Source) -> ModuleType:
    return import_module(f"sensedrift.text.formats.{source.format}")


def read_corpus(
    source: Source,
    files: list[Path],
    language: Language,
    listed: Mapping[str, Listed] | None = None,
) -> Iterator[Sentences]:
    """The sentences in some of a source's files. The text of ready-made uses is a corpus too."""
    if FORMATS[source.format].ready_made:
        yield from collect(
            _contexts(read_ready_made(source, files, language, None, listed), language)
        )
    else:
        yield from _reader(source).read(source, entries(source, files, listed), language)


def read_ready_made(
    source: Source,
    files: list[Path],
    language: Language,
    warnings: list[str] | None = None,
    listed: Mapping[str, Listed] | None = None,
) -> dict[str, list[Use]]:
    """Each target's uses."""
    tables, notes = list(entries(source, files, listed)), [] if warnings is None else warnings
    return dict(_reader(source).read_uses(source, tables, language, notes))


def survey(source: Source, files: list[Path], language: Language) -> Survey:
    module, contents = _reader(source), Contents(source)
    listed = contents.listed_in(files)
    if FORMATS[source.format].ready_made:
        result = _survey_ready_made(source, files, language)
    else:
        result = module.survey(source, entries(source, files, listed))
    if result.columns:
        seen = {*result.columns, *contents.catalogue.columns}
        check_columns(columns_named(source), seen, source.title)
    result.excerpts = {date: chosen(texts) for date, texts in result.excerpts.items()}
    if hasattr(module, "golds") and result.dates:
        periods = list(natural_periods(result.dates))
        result.golds = module.golds(
            source, list(entries(source, files, listed)), periods, result.warnings
        )
    return result


def check_where(source: Source, periods: Periods) -> None:
    """Refuse a `where` that is ambiguous within the periods, if the format can tell."""
    if source.where and hasattr(module := _reader(source), "refuse_namesakes"):
        module.refuse_namesakes(source, periods)


def _survey_ready_made(source: Source, files: list[Path], language: Language) -> Survey:
    warnings: list[str] = []
    uses = read_ready_made(source, files, language, warnings)
    all_uses = [use for rows in uses.values() for use in rows]
    dates = Counter(use.origin.date for use in all_uses)
    if odd := [use for use in all_uses if not _marks_target(use, language)]:
        warnings.append(
            f"{len(odd)} of {len(all_uses)} spans seem to point at something other than their "
            f'target, such as "{odd[0].token.word}" for "{odd[0].lemma.word}" in {odd[0].id}. '
            "They are used as given."
        )
    rated = {name: rows for name, rows in uses.items() if any(use.ratings for use in rows)}
    pairs = period_pairs(natural_periods(dates)) if rated else []
    result = Survey(
        targets=list(uses),
        warnings=warnings,
        most_uses=max(map(len, uses.values()), default=0),
        has_senses=any(use.gold_sense or use.ratings for use in all_uses),
        senses={name: _senses_by_period(rows) for name, rows in rated.items()},
        compare={name: [mean_across(rows, pair) for pair in pairs] for name, rows in rated.items()},
    )
    for use in all_uses:
        result.count(use.origin)
        result.see(use.origin.date, use.token.text)
    return result


def _senses_by_period(uses: list[Use]) -> dict[str, list[str | None]]:
    senses: dict[str, list[str | None]] = {}
    for use in uses:
        senses.setdefault(str(use.period), []).append(use.gold_sense)
    return senses


def _contexts(uses: dict[str, list[Use]], language: Language) -> Iterator[Sentence]:
    """Make each distinct text a document of its own, so the order of the rows changes nothing."""
    by_text = sorted((use for rows in uses.values() for use in rows), key=lambda u: (u.token, u.id))
    for text, use in {use.token.text: use for use in by_text}.items():
        pairs = align(
            [token.form for token in language.tokens(text)], use.lemma.text.split(), language
        )
        origin = use.origin._replace(document=digest(text))
        yield Sentence(origin, [Token(form, lemma) for form, lemma in pairs])


def _marks_target(use: Use, language: Language) -> bool:
    """Whether the span is a whole word that could be the lemma, inflected or in an old spelling."""
    form, neighbours = use.token.word, use.token.left[-1:] + use.token.right[:1]
    written, wanted = _letters(form), _letters(use.lemma.word)
    if written != wanted and any(letter.isalpha() for letter in neighbours):
        return False
    stem = wanted[:-1] if wanted.endswith(tuple("aeiouy")) else wanted
    return (
        len(os.path.commonprefix([written, stem])) >= min(len(stem), 4)
        or _letters(language.token(form).lemma) == wanted
        or (len(wanted) > 5 and SequenceMatcher(None, written, wanted).ratio() >= 0.7)
    )


def _letters(word: str) -> str:
    plain = unicodedata.normalize("NFKD", word.casefold().replace("æ", "ae"))
    return "".join(filter(str.isalnum, plain))
