"""Word Usage Graphs: a folder of uses for each target, with human senses and change scores."""

import re
from collections.abc import Iterator
from itertools import chain, permutations

from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.marked import Marked
from sensedrift.naming import stable_seed
from sensedrift.spelling import column_key, nfc, strip_pos, tidy
from sensedrift.text.dates import parse_date
from sensedrift.text.files.sheets import Sheet
from sensedrift.text.formats.entries import Entry
from sensedrift.text.gold.judgments import Judgment, are_isolated, judged_senses, ratings
from sensedrift.text.gold.records import Gold
from sensedrift.text.gold.word_lists import number_in
from sensedrift.text.language.tags import count_names
from sensedrift.text.language.text import Language
from sensedrift.text.records import Date, Origin, Use

_USES = re.compile(r"/(?:data/([^/]+)/|([^/]+)_)uses\.[ct]sv$")
_QUOTED = re.compile(r'"([^"]|"")*"')
_JUDGMENTS = re.compile(r"/(?:data/([^/]+)/judgments|([^/]+)_annotations)\.[ct]sv$")
_CLUSTERS = re.compile(r"/clusters/(?:opt/)?([^/]+)\.[ct]sv$")
_STATS = re.compile(r"/stats/(?:opt/)?(stats_groupings)\.[ct]sv$")
_EMPTY_SPAN = re.compile(r"(\d*):\1|")
_TAG = re.compile(r"(?<=\S)_[A-Z]{3,5}(?!\S)")
_NOISE = "-1"
_UNDECIDED = ("", "-", "nan")
_POSITION_IN_DOCUMENT = re.compile(r"-(\d+)-\d+$")  # the sentence's, and the token's
_CORPUS_FILES = 3  # in a period, at most
_WRITING_YEARS, _BOOK_SENTENCES = 10, 100_000


def read_uses(
    source: Source, entries: list[Entry], language: Language, warnings: list[str]
) -> dict[str, list[Use]]:
    clusters, tables = _tables(entries, _CLUSTERS), _tables(entries, _USES)
    if not tables:
        raise InputError(
            f"{source.path} is no WUG folder: it lacks data/<word>/uses.csv or <word>_uses.csv."
        )
    uses: dict[str, list[Use]] = {}
    judged = _tables(entries, _JUDGMENTS)
    unmarked = strays = clustered = isolated = 0
    for target, file in tables.items():
        by_id: dict[str, Use] = {}
        columns = ["identifier", "grouping", "context", "indexes_target_token"]
        for place, row in _rows(file, source, columns):
            if not (use := _use(row, place, strip_pos(target), language)):
                unmarked += 1
                continue
            if by_id.setdefault(use.id, use) is not use:
                raise InputError(f'{place}: the identifier "{use.id}" is used twice.')
        given = list(_judgments(judged[target], source)) if target in judged else []
        judgments = [pair for pair in given if pair.first in by_id and pair.second in by_id]
        strays += len(given) - len(judgments)
        if target in clusters:
            rows = _rows(clusters[target], source, ["identifier", "cluster"])
            labels = {row["identifier"]: row["cluster"].removesuffix(".0") for _, row in rows}
            senses = {name: label for name, label in labels.items() if label != _NOISE}
        elif are_isolated(judgments):
            senses, isolated = {}, isolated + bool(judgments)
        else:
            senses = judged_senses(judgments, seed=stable_seed(target))
            clustered += bool(senses)
        rated = ratings(judgments)
        uses[target] = [
            use._replace(gold_sense=senses.get(name), ratings=tuple(rated.get(name, ())))
            for name, use in by_id.items()
        ]
    if unmarked:
        warnings.append(f"left out {unmarked} uses whose span is empty, and that lack their word.")
    if strays:
        warnings.append(f"left out {strays} judgments of uses that the data does not have.")
    if clustered:
        warnings.append(f"{clustered} words have no clusters, so their judgments were clustered.")
    if isolated:
        warnings.append(f"{isolated} words are rated in isolated pairs, which give no senses.")
    return _with_true_documents(uses)


def _with_true_documents(uses: dict[str, list[Use]]) -> dict[str, list[Use]]:
    """Drop the documents that only seem to be such: ids also start with a word or a corpus."""
    files: dict[str | None, dict[str, list[Use]]] = {}
    for use in chain.from_iterable(uses.values()):
        files.setdefault(use.period, {}).setdefault(use.origin.document, []).append(use)
    corpora = {
        (period, name)
        for period, by_name in files.items()
        for name, in_file in by_name.items()
        if len(by_name) <= _CORPUS_FILES and not _is_one_text(in_file)
    }
    result = {}
    for target, word_uses in uses.items():
        names = {use.origin.document for use in word_uses}
        by_word = len(names) == 1 and (
            strip_pos(target) in names or len({use.period for use in word_uses}) > 1
        )
        result[target] = [
            use._replace(origin=use.origin._replace(document=use.id), has_document=False)
            if by_word
            or use.origin.document == use.id
            or (use.period, use.origin.document) in corpora
            else use
            for use in word_uses
        ]
    return result


def _is_one_text(uses: list[Use]) -> bool:
    """Whether the file with these uses can be a book: it has one date, and a book's length."""
    (first, last, _), *others = {use.origin.date for use in uses}
    places = (_POSITION_IN_DOCUMENT.search(use.id) for use in uses)
    return (
        not others
        and first is not None
        and last is not None
        and last - first < _WRITING_YEARS
        and all(float(place[1]) < _BOOK_SENTENCES for place in places if place)
    )


def _judgments(entry: Entry, source: Source) -> Iterator[Judgment]:
    columns = ["identifier1", "identifier2", "annotator", "judgment"]
    for place, row in _rows(entry, source, columns):
        first, second, annotator, written = (row[column] for column in columns)
        value = 0 if written.lower() in _UNDECIDED else number_in([written])
        if value is None or not (value == 0 or 1 <= value <= 4):
            raise InputError(f'{place}: a judgment is 1 to 4, or 0 if undecided, not "{written}".')
        yield Judgment(first, second, annotator, value)


def golds(
    source: Source, entries: list[Entry], periods: list[str], warnings: list[str]
) -> list[Gold]:
    pairs = {f"{a}_{b}": (a, b) for a, b in permutations(periods, 2)}
    by_pair: dict[tuple[str, str], Gold] = {}
    for file in _tables(entries, _STATS).values():
        for place, row in _rows(file, source, ["lemma", "grouping"]):
            if row["grouping"] not in pairs:
                continue
            a, b = sorted(pairs[row["grouping"]], key=periods.index)
            gold = by_pair.setdefault((a, b), Gold(source.name, periods=(a, b)))
            for column, values in ("change_graded", gold.graded), ("change_binary", gold.binary):
                if row.get(column, "").lower() not in ("", "nan"):
                    try:
                        values[tidy(row["lemma"])] = float(row[column])
                    except ValueError:
                        raise InputError(f"{place}: {column} is not a number.") from None
    return list(by_pair.values())


def _use(row: dict[str, str], place: str, lemma: str, language: Language) -> Use | None:
    if not _EMPTY_SPAN.fullmatch(span := row["indexes_target_token"]):
        token = Marked.from_span(row["context"], span, place)
    elif not (token := language.find(nfc(row["context"]), lemma)).word:
        return None

    lemmas = _TAG.sub("", strip_pos(nfc(row.get("context_lemmatized", "")))).split(" ")
    index = row.get("indexes_target_token_tokenized", "")
    slot = row.get("indexes_target_token_lemmatized") or index
    if any(lemmas) and slot.isdecimal() and int(slot) < len(lemmas):
        in_lemmas = Marked.between(lemmas[: int(slot)], lemma, lemmas[int(slot) + 1 :])
    else:
        in_lemmas = language.lemmatized(token, lemma)

    date = (parse_date(row.get("date", "")) or Date())._replace(period=row["grouping"])
    document = _POSITION_IN_DOCUMENT.sub("", row["identifier"])
    names = count_names(row.get("context_pos", "").split(), int(index) if index.isdecimal() else -1)
    return Use(row["identifier"], Origin(document, date), token, in_lemmas, names=names)


def _tables(entries: list[Entry], pattern: re.Pattern[str]) -> dict[str, Entry]:
    """The tables whose path fits, by name. Those in an `opt` folder go before the others.

    DURel's own download is flat. A set may bring another one along, under `misc/`.
    """
    by_opt: dict[bool, dict[str, Entry]] = {True: {}, False: {}}
    for entry in entries:
        path = f"/{entry.document}"
        if (fit := pattern.search(path)) and "/misc/" not in path[: fit.start() + 1]:
            first = by_opt["/opt/" in fit[0]].setdefault(tidy(fit[1] or fit[2]), entry)
            if first is not entry:
                raise InputError(f"{first.file} and {entry.file} are the same table. Keep one.")
    return by_opt[True] or by_opt[False]


def _rows(entry: Entry, source: Source, needed: list[str]) -> Iterator[tuple[str, dict[str, str]]]:
    for number, record in _records(entry, source, needed):
        place = f"{entry.file}, row {number}"
        row = {key.replace(" ", "_"): cell for key, cell in record.items()}
        if missing := [column for column in needed if column not in row]:
            raise InputError(f'{place}: no column is called "{missing[0]}".')
        yield place, {h: cell if h.startswith("context") else tidy(cell) for h, cell in row.items()}


def _records(
    entry: Entry, source: Source, needed: list[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    """A table's rows: tab-separated and unquoted as published, or as a spreadsheet saved them."""
    lines = enumerate(entry.lines(source), 1)
    rows = [(number, line.rstrip("\r\n").split("\t")) for number, line in lines if line.strip()]
    header = list(map(column_key, rows.pop(0)[1] if rows else []))
    with_quotes = [cell for _, cells in rows for cell in cells if '"' in cell]
    quoted = all(map(_QUOTED.fullmatch, with_quotes)) and any('"' in c[1:-1] for c in with_quotes)
    if quoted or (header and not set(map(column_key, needed)) <= set(header)):
        yield from Sheet(entry.file, source.encoding, source.key, trim=False).records(needed)
        return
    for number, cells in rows:
        if len(cells) != len(header):
            place = f"{entry.file}, row {number}"
            raise InputError(f"{place}: {len(cells)} cells under {len(header)} columns.")
        yield number, dict(zip(header, cells, strict=True))
