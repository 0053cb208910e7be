"""Word Usage Graphs: a folder of uses for each target, with human senses and change scores."""

import re
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

from sensedrift.config.sources import Source
from sensedrift.corpora.dates import parse_date
from sensedrift.corpora.files import read_lines
from sensedrift.corpora.language import Language
from sensedrift.corpora.records import Date, Gold, Marked, Origin, Use
from sensedrift.errors import InputError
from sensedrift.spelling import nfc, strip_pos, tidy

_NOISE = "-1"
_POSITION_IN_DOCUMENT = re.compile(r"-\d+-\d+$")


def files(source: Source) -> list[Path]:
    uses, stats = _uses_files(source), _tables(source, "stats", "stats_groupings")
    return [*uses, *_tables(source, "clusters", "*").values(), *stats.values()]


def read_uses(source: Source, language: Language) -> dict[str, list[Use]]:
    clusters = _tables(source, "clusters", "*")
    uses: dict[str, list[Use]] = {}
    for file in _uses_files(source):
        target, senses = tidy(file.parent.name), {}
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


def golds(source: Source, periods: list[str]) -> list[Gold]:
    pairs = {f"{a}_{b}": (a, b) for a, b in permutations(periods, 2)}
    found: dict[tuple[str, str], Gold] = {}
    for file in _tables(source, "stats", "stats_groupings").values():
        for place, row in _rows(file, source, ["lemma", "grouping"]):
            if row["grouping"] not in pairs:
                continue
            a, b = sorted(pairs[row["grouping"]], key=periods.index)
            gold = found.setdefault((a, b), Gold(source.location.name, periods=(a, b)))
            for column, values in ("change_graded", gold.graded), ("change_binary", gold.binary):
                if row.get(column, "").lower() not in ("", "nan"):
                    try:
                        values[tidy(row["lemma"])] = float(row[column])
                    except ValueError:
                        raise InputError(f"{place}: {column} is not a number.") from None
    return list(found.values())


def _use(row: dict[str, str], place: str, lemma: str, language: Language) -> Use:
    text = row["context"]
    span = re.fullmatch(r"(\d+):(\d+)", row["indexes_target_token"])
    start, end = map(int, span.groups()) if span else (0, 0)
    if not start < min(end, len(text)):
        raise InputError(
            f'{place}: indexes_target_token "{row["indexes_target_token"]}" is not a start:end '
            f"span of the context, which has {len(text)} characters."
        )
    token = Marked.join(nfc(text[:start]), nfc(text[start:end]), nfc(text[end:]))

    lemmas = strip_pos(nfc(row.get("context_lemmatized", ""))).split(" ")
    index = row.get("indexes_target_token_tokenized", "")
    if any(lemmas) and index.isdecimal() and int(index) < len(lemmas):
        in_lemmas = Marked.between(lemmas[: int(index)], lemma, lemmas[int(index) + 1 :])
    else:
        in_lemmas = language.lemmatized(token, lemma)

    date = (parse_date(row.get("date", "")) or Date())._replace(period=row["grouping"])
    document = _POSITION_IN_DOCUMENT.sub("", row["identifier"])
    return Use(row["identifier"], Origin(document, date), token, in_lemmas)


def _uses_files(source: Source) -> list[Path]:
    found = sorted(source.location.glob("data/*/uses.[ct]sv"))
    if not found:
        raise InputError(f"{source.location} is no WUG folder: it lacks data/<word>/uses.csv.")
    return found


def _tables(source: Source, folder: str, stem: str) -> dict[str, Path]:
    """A folder's tables by name, from its `opt` subfolder if it has one."""
    for place in (source.location / folder / "opt", source.location / folder):
        if found := sorted(place.glob(f"{stem}.[ct]sv")):
            return {tidy(file.stem): file for file in found}
    return {}


def _rows(file: Path, source: Source, needed: list[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """WUG tables are tab-separated whatever their name, and nothing in them is quoted."""
    header: list[str] = []
    for number, line in enumerate(read_lines(file, source.encoding, source.key), 1):
        cells, place = line.rstrip("\r\n").split("\t"), f"{file}, row {number}"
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
