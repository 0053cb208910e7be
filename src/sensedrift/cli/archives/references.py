"""How an archive points at uses and values, so that only a holder of the corpus can follow."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.naming import digest
from sensedrift.spelling import fold
from sensedrift.text.formats.entries import source_files
from sensedrift.text.formats.reading import survey
from sensedrift.text.language.text import Language
from sensedrift.text.records import Use

_RANK = re.compile(r"\(value (\d+) of (\d+)\)")
_NO_VALUE = "(a value that the corpus lacks)"


def fingerprint(use: Use) -> str:
    """Hash a use's sentence, and add a hash that tells it from the sentence's copies."""
    return f"{_of_sentence(use)}-{digest(use.token, use.id)[:8]}"


def ids_of(fingerprints: Collection[str], uses: Iterable[Use]) -> dict[str, str]:
    """Map fingerprints to ids. A use with a new id is still found, if no other has its sentence."""
    wanted = {printed.partition("-")[0] for printed in fingerprints}
    alike = defaultdict[str, dict[str, str]](dict)
    for use in uses:
        if (sentence := _of_sentence(use)) in wanted:
            alike[sentence][fingerprint(use)] = use.id
    ids = {}
    for printed in fingerprints:
        candidates = alike[printed.partition("-")[0]]
        if printed in candidates or len(candidates) == 1:
            ids[printed] = candidates.get(printed) or next(iter(candidates.values()))
    return ids


def ranks_of(values: list[str], every: list[str]) -> list[str]:
    """Each value's place among `every` one of its column."""
    ranks = {fold(value): f"(value {n} of {len(every)})" for n, value in enumerate(every, 1)}
    return [value and ranks.get(fold(value), _NO_VALUE) for value in values]


def with_values(source: Source, language: Language) -> dict[str, list[str]]:
    """A source's `where`, with the values back in the place of their ranks."""
    where = dict(source.where)
    for column, values in source.where.items():
        if ranks := [rank for value in values if (rank := _RANK.fullmatch(value))]:
            every = column_values(source, column, language)
            if any(not 0 < int(rank[1]) <= int(rank[2]) == len(every) for rank in ranks):
                raise InputError(
                    f'the column "{column}" has {len(every):,} values in your copy, and had '
                    f"{ranks[0][2]}, so it is not clear which were studied. Name the same corpus, "
                    f'or ask for an archive that was made with --keep "{column}".'
                )
            by_rank = {rank[0]: every[int(rank[1]) - 1] for rank in ranks}
            where[column] = [by_rank.get(value, value) for value in values]
    return where


def column_values(source: Source, column: str, language: Language) -> list[str]:
    """List all of a column's values in a source, in order. They are read as groups are."""
    unfiltered = {"where": {}, "groups": column, "metadata": [column], "undated": "keep"}
    whole = source.model_copy(update=unfiltered)
    dates = survey(whole, source_files(whole, []), language).dates
    spellings = {fold(date.period): date.period for date in dates if date.period}
    return [spellings[value] for value in sorted(spellings)]


def _of_sentence(use: Use) -> str:
    return digest(use.token)[:16]
