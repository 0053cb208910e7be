"""Tables with a row for each use: plain ones, concordances, and those of Laicher (2020)."""

from collections import Counter
from collections.abc import Iterable

from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.marked import Marked
from sensedrift.naming import digest
from sensedrift.spelling import column_key, nfc, strip_pos
from sensedrift.text.files.sheets import Sheet
from sensedrift.text.formats.cells import LISTED_DATE, Record, cell, columns_read, origin_of, passes
from sensedrift.text.formats.concordances import KEYWORDS, as_uses
from sensedrift.text.formats.entries import Entry
from sensedrift.text.formats.rows import check_table, row_date, rows_of
from sensedrift.text.language.alignment import align
from sensedrift.text.language.markup import unescaped
from sensedrift.text.language.tags import count_names
from sensedrift.text.language.text import Language
from sensedrift.text.records import Date, Use

_NO_SENSE = ("", "-1", "−1", "na", "n/a", "nan", "#n/a")
TIMELESS = "all"  # the one period of uses that have no time


def read_uses(
    source: Source, entries: Iterable[Entry], language: Language, warnings: list[str]
) -> dict[str, list[Use]]:
    uses: dict[str, dict[str, Use]] = {}
    column = source.columns.text or "sentence"
    read = {*columns_read(source), "target", "period", "span", "start", "end", "sense"}
    copies: Counter[tuple[str, str]] = Counter()
    firsts: dict[tuple[str, str, Date], str] = {}
    for entry in entries:
        sheet = Sheet(entry.file, source.encoding, source.key, trim=False)
        records = list(rows_of(entry, sheet, [column, *KEYWORDS], read))
        records = [(number, _from_axolotl(record)) for number, record in records]
        records = as_uses(records, source, language, entry.name, warnings)
        check_table([column], {key for _, row in records for key in row}, source, str(entry.file))
        skipped: dict[str, list[int]] = {}
        for number, record in (row for row in records if passes(row[1], source)):
            place, text = f"{entry.file}, row {number}", record.get(column_key(column), "")
            if "target index" in record:
                target, token, lemma = _thesis_use(record, text, place, language)
                target = cell(record, source.columns.target, "target") or target
            else:
                target, token, lemma = _plain_use(record, text, place, source, language)
            date = _date(record, entry, place, source)
            if not token.word or date is None:
                why = "have no usable date" if token.word else "do not hold their target"
                skipped.setdefault(why, []).append(number)
                continue
            by_id = uses.setdefault(target, {})
            stem = cell(record, None, "id", "identifier") or digest(token, date)[:12]
            copies[target, stem] += 1  # The same sentence can be listed twice.
            name = stem if copies[target, stem] == 1 else f"{stem}#{copies[target, stem]}"
            document = cell(record, source.columns.document, "document")
            sense = cell(record, None, "sense", "cluster").removesuffix(".0")
            origin = origin_of(document or stem, date, record, source)
            at = len(lemma.left.split())
            names = count_names(record.get("sentence pos", "").split(), at)
            # An id that different sentences of one date share is their document's.
            first = firsts.setdefault((target, stem, date), token.text)
            has_document = bool(document) or first != token.text
            gold = None if sense.lower() in _NO_SENSE else sense
            by_id[name] = Use(name, origin, token, lemma, gold, names, has_document=has_document)
        warnings += [
            f"{entry.name}: left out {len(rows)} rows that {why}, such as row {rows[0]}."
            for why, rows in skipped.items()
        ]
    timeless = {use.period == TIMELESS for by_id in uses.values() for use in by_id.values()}
    if len(timeless) > 1:
        raise InputError(
            f"{source.key}: some tables have a column for the period or date, and some not."
        )
    return {target: list(by_id.values()) for target, by_id in uses.items()}


def _from_axolotl(record: Record) -> Record:
    """Give the columns of AXOLOTL'24 our names. Of several spans, the first is the word."""
    if "indices target token" not in record or not {"usage id", "sense id"} <= record.keys():
        return record
    span = record["indices target token"].partition(";")[0]
    return {"id": record["usage id"], "sense": record["sense id"], "span": span, **record}


def _date(record: Record, entry: Entry, place: str, source: Source) -> Date | None:
    """A use's date. It needs none, but a table that has a column for it must fill it."""
    if period := entry.period or cell(record, None, "period", "grouping"):
        return row_date(record, source, place, period.removesuffix(".0"))
    if source.columns.date or {"period", "grouping", "year", "date", LISTED_DATE} & record.keys():
        return row_date(record, source, place)
    return Date(period=TIMELESS)


def _thesis_use(
    record: Record, text: str, place: str, language: Language
) -> tuple[str, Marked, Marked]:
    words, written = nfc(text).split(), cell(record, None, "target index").removesuffix(".0")
    if not written.isdecimal() or (index := int(written)) >= len(words):
        raise InputError(
            f'{place}: target_index "{written}" is not the position of one of the sentence\'s '
            f"{len(words)} words, counted from 0."
        )
    lemmas = list(map(strip_pos, words))
    token = lemma = Marked.between(lemmas[:index], lemmas[index], lemmas[index + 1 :])
    if forms := strip_pos(nfc(record.get("sentence token", ""))).split():
        pairs = align(forms, lemmas, language)
        at = [i for i, (_, paired) in enumerate(pairs) if paired][index]
        forms = [form for form, _ in pairs]
        token = Marked.between(forms[:at], forms[at] or lemma.word, forms[at + 1 :])
    return words[index], token, lemma


def _plain_use(
    record: Record, text: str, place: str, source: Source, language: Language
) -> tuple[str, Marked, Marked]:
    target = cell(record, source.columns.target, "target", "lemma", "word", "compound")
    if not target:
        raise InputError(
            f"{place}: no target. Fill it in, or name its column in {source.key}.columns.target."
        )
    span = cell(record, None, "span") or ":".join(
        filter(None, (cell(record, None, edge).removesuffix(".0") for edge in ("start", "end")))
    )
    lemma = strip_pos(target)
    if span:
        left, word, right = (
            (marked := Marked.from_span(text, span, place)).left,
            marked.word,
            marked.right,
        )
        token = Marked.join(unescaped(left, Counter()), word, unescaped(right, Counter()))
    else:
        token = language.find(nfc(unescaped(text, Counter())), lemma)
    return target, token, language.lemmatized(token, lemma)
