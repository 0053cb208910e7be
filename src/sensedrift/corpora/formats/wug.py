"""Word Usage Graphs: a folder of uses for each target, with human senses and change scores."""

import re
from collections.abc import Iterator
from itertools import permutations

from sensedrift.config.sources import Source
from sensedrift.corpora.dates import parse_date
from sensedrift.corpora.entries import Entry
from sensedrift.corpora.language import Language
from sensedrift.corpora.records import Date, Gold, Marked, Origin, Use
from sensedrift.corpora.tags import count_names
from sensedrift.errors import InputError
from sensedrift.spelling import nfc, strip_pos, tidy

_USES = re.compile(r"/data/([^/]+)/uses\.[ct]sv$")
_CLUSTERS = re.compile(r"/clusters/(?:opt/)?([^/]+)\.[ct]sv$")
_STATS = re.compile(r"/stats/(?:opt/)?(stats_groupings)\.[ct]sv$")
_NOISE = "-1"
_POSITION_IN_DOCUMENT = re.compile(r"-\d+-\d+$")


def read_uses(
    source: Source, entries: list[Entry], language: Language, warnings: list[str]
) -> dict[str, list[Use]]:
    clusters, tables = _tables(entries, _CLUSTERS), _tables(entries, _USES)
    if not tables:
        raise InputError(f"{source.path} is no WUG folder: it lacks data/<word>/uses.csv.")
    uses: dict[str, list[Use]] = {}
    for target, file in tables.items():
        senses = {}
        if target in clusters:
            rows = _rows(clusters[target], source, ["identifier", "cluster"])
            senses = {row["identifier"]: row["cluster"].removesuffix(".0") for _, row in rows}
        found: dict[str, Use] = {}
        columns = ["identifier", "grouping", "context", "indexes_target_token"]
        for place, row in _rows(file, source, columns):
            use = _use(row, place, strip_pos(target), language)
            if use.id in found:
                raise InputError(f'{place}: the identifier "{use.id}" is used twice.')
            sense = senses.get(use.id)
            found[use.id] = use._replace(gold_sense=None if sense == _NOISE else sense)
        uses[target] = list(found.values())
    return uses


def golds(
    source: Source, entries: list[Entry], periods: list[str], warnings: list[str]
) -> list[Gold]:
    pairs = {f"{a}_{b}": (a, b) for a, b in permutations(periods, 2)}
    found: dict[tuple[str, str], Gold] = {}
    for file in _tables(entries, _STATS).values():
        for place, row in _rows(file, source, ["lemma", "grouping"]):
            if row["grouping"] not in pairs:
                continue
            a, b = sorted(pairs[row["grouping"]], key=periods.index)
            gold = found.setdefault((a, b), Gold(source.name, periods=(a, b)))
            for column, values in ("change_graded", gold.graded), ("change_binary", gold.binary):
                if row.get(column, "").lower() not in ("", "nan"):
                    try:
                        values[tidy(row["lemma"])] = float(row[column])
                    except ValueError:
                        raise InputError(f"{place}: {column} is not a number.") from None
    return list(found.values())


def _use(row: dict[str, str], place: str, lemma: str, language: Language) -> Use:
    token = Marked.from_span(row["context"], row["indexes_target_token"], place)

    lemmas = strip_pos(nfc(row.get("context_lemmatized", ""))).split(" ")
    index = row.get("indexes_target_token_tokenized", "")
    if any(lemmas) and index.isdecimal() and int(index) < len(lemmas):
        in_lemmas = Marked.between(lemmas[: int(index)], lemma, lemmas[int(index) + 1 :])
    else:
        in_lemmas = language.lemmatized(token, lemma)

    date = (parse_date(row.get("date", "")) or Date())._replace(period=row["grouping"])
    document = _POSITION_IN_DOCUMENT.sub("", row["identifier"])
    names = count_names(row.get("context_pos", "").split(), int(index) if index.isdecimal() else -1)
    return Use(row["identifier"], Origin(document, date), token, in_lemmas, names=names)


def _tables(entries: list[Entry], pattern: re.Pattern[str]) -> dict[str, Entry]:
    """The tables whose path fits, by name. Those in an `opt` folder go before the others."""
    found: dict[bool, dict[str, Entry]] = {True: {}, False: {}}
    for entry in entries:
        if fit := pattern.search(f"/{entry.document}"):
            first = found["/opt/" in fit[0]].setdefault(tidy(fit[1]), entry)
            if first is not entry:
                raise InputError(f"{first.file} and {entry.file} are the same table. Keep one.")
    return found[True] or found[False]


def _rows(entry: Entry, source: Source, needed: list[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """WUG tables are tab-separated whatever their name, and nothing in them is quoted."""
    header: list[str] = []
    for number, line in enumerate(entry.lines(source), 1):
        cells, place = line.rstrip("\r\n").split("\t"), f"{entry.file}, row {number}"
        if not line.strip():
            continue
        if not header:
            header = [cell.strip().lower() for cell in cells]
            if missing := [column for column in needed if column not in header]:
                raise InputError(f'{place}: no tab-separated column is called "{missing[0]}".')
        elif len(cells) != len(header):
            raise InputError(f"{place}: {len(cells)} cells under {len(header)} columns.")
        else:
            tidied = (
                c if h.startswith("context") else tidy(c)
                for h, c in zip(header, cells, strict=True)
            )
            yield place, dict(zip(header, tidied, strict=True))
