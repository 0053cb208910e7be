"""The rows that a word adds to the tables about its senses."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from sensedrift.audit.estimates import Audit
from sensedrift.audit.stored import OTHER_SENSE
from sensedrift.change.timeline import Timeline
from sensedrift.report.audits import audit_table
from sensedrift.report.figures.bins import Bins
from sensedrift.report.word_frames import headers, use_rows
from sensedrift.senses.corrections.effects import effects
from sensedrift.senses.frequencies import Frequencies
from sensedrift.senses.profile import Profile, Row
from sensedrift.spelling import fold

_WHOLE = (
    "sense uses unknown_to_model year tokens decided followed merged occurrences followed_in_all"
)
_WHOLE += " assigned_sense guessed annotators disputed ruled"
_FRACTIONS = "share log_likelihood per_million confidence ci_low ci_high per_million_low alpha"
_FRACTIONS += (
    " per_million_high precision precision_low precision_high recall recall_low recall_high"
)
_TYPES = dict.fromkeys(_WHOLE.split(), "Int64") | dict.fromkeys(_FRACTIONS.split(), "float64")
TABLES = {
    name: {column: _TYPES.get(column, "str") for column in columns.split()}
    for name, columns in {
        "senses": "model clustering target use_id document period sense role year note sense_name "
        "source subsense",
        "sense_names": "target role sense uses context_words guessed_definition typical_use use_id "
        "unknown_to_model sense_name source near_words label set_aside",
        "shares": "target role sense period uses share sense_name",
        "subsenses": "target role sense sense_name subsense period uses share context_words",
        "collocates": "target role sense sense_name period word uses log_likelihood",
        "metadata": "target role sense sense_name column value uses share",
        "frequencies": "target sense sense_name year uses tokens per_million",
        "attestations": "target sense sense_name kind year use_id document confidence text "
        "citation assigned_sense",
        "corrections": "target role sense sense_name uses decided followed merged occurrences "
        "followed_in_all",
        "audit": "target sense sense_name period occurrences decided guessed share ci_low ci_high "
        "per_million per_million_low per_million_high",
        "precision": "target sense sense_name guessed decided precision precision_low "
        "precision_high recall recall_low recall_high",
        "agreement": "target annotators uses alpha ci_low ci_high disputed ruled",
    }.items()
}


def columns_of(table: str, metadata: Sequence[str]) -> dict[str, str]:
    """Give a table's columns and types. `senses.tsv` also has the metadata that the user chose."""
    carried = headers(metadata, TABLES[table]).values() if table == "senses" else []
    return TABLES[table] | dict.fromkeys(carried, "str")


def table_rows(
    word: Profile, every: Frequencies | None, timeline: Timeline, metadata: Sequence[str]
) -> dict[str, Iterable[Row]]:
    """Give the word's rows of each table."""
    carried = headers(metadata, TABLES["senses"]).items()
    return {
        "senses": (
            row | {header: json.loads(row["metadata"])[name] for name, header in carried}
            for row in use_rows(word)
        ),
        "sense_names": word.name_rows(),
        "shares": timeline.shares(timeline.counts(word.senses)),
        "subsenses": subsense_rows(word, timeline),
        "collocates": (row | {"sense": s["sense"]} for s in word.senses for row in s["collocates"]),
        "metadata": metadata_rows(word),
        "frequencies": every.rows() if every else [],
        "attestations": every.attestations() if every else [],
        "corrections": (done._asdict() for done in effects(word, every)),
    }


def audit_rows(audit: Audit | None) -> dict[str, Iterable[Row]]:
    """Give its rows of the audit's tables. The unnamed senses are one, which has no number."""
    if not audit:
        return {"audit": [], "precision": [], "agreement": []}
    shares = audit_table(audit, Bins(audit.periods, "period")).rename(columns={"bin": "period"})
    shares["sense_name"] = shares["sense"].map(audit.names)
    shares["sense"] = shares["sense"].where(shares["sense"] != OTHER_SENSE)
    return {
        "audit": shares.to_dict("records") * bool(audit.drawn),
        "precision": audit.accuracy().to_dict("records") * bool(audit.drawn),
        "agreement": [audit.agreement._asdict()] if audit.agreement else [],
    }


def subsense_rows(word: Profile, timeline: Timeline) -> Iterator[Row]:
    """Yield a row for each sub-sense and period. A share is of all the word's uses."""
    sizes = timeline.counts(word.senses).sum(axis=1)
    for sense in word.senses:
        for row in timeline.shares(timeline.counts(parts := sense["subsenses"]), sizes):
            part = parts[row["sense"]]
            about = {"sense": sense["sense"], "subsense": part["subsense"]}
            yield row | about | {"context_words": ", ".join(part["context_words"])}


def metadata_rows(word: Profile) -> Iterator[Row]:
    for column, values in by_metadata(word).items():
        for value, counts in values.items():
            for sense in range(len(word.senses)):
                share = {"uses": counts[sense], "share": counts[sense] / counts.total()}
                yield {"sense": sense, "column": column, "value": value} | share


def by_metadata(word: Profile) -> dict[str, dict[str, Counter[int]]]:
    """For each column and value, the sample's uses of each sense. Letter case does not count."""
    by_column: dict[str, dict[str, Counter[int]]] = {}
    spellings: dict[str, str] = {}
    for member in word.members:
        for column, value in json.loads(word.uses[member["row"]].origin.metadata).items():
            value = spellings.setdefault(fold(value), value)
            by_column.setdefault(column, {}).setdefault(value, Counter())[member["sense"]] += 1
    return {column: dict(sorted(values.items())) for column, values in by_column.items()}
