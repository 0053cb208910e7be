"""The rows that a word adds to the tables about its senses."""

import json
from collections import Counter
from collections.abc import Iterator

from sensedrift.change.timeline import Timeline
from sensedrift.senses.profile import Example, Profile, Row
from sensedrift.spelling import fold

_WHOLE = (
    "sense uses unknown_to_model year tokens decided followed merged occurrences followed_in_all"
)
_FRACTIONS = "share support log_likelihood per_million confidence"
_TYPES = dict.fromkeys(_WHOLE.split(), "Int64") | dict.fromkeys(_FRACTIONS.split(), "float64")
TABLES = {
    name: {column: _TYPES.get(column, "str") for column in columns.split()}
    for name, columns in {
        "sense_names": "target role sense uses context_words guessed_definition typical_use use_id "
        "unknown_to_model sense_name source",
        "shares": "target role sense period uses share sense_name",
        "timing": "target role period_a period_b support gained lost gaps",
        "subsenses": "target role sense sense_name subsense period uses share context_words",
        "collocates": "target role sense sense_name period word uses log_likelihood",
        "metadata": "target role sense sense_name column value uses share",
        "frequencies": "target sense sense_name year uses tokens per_million",
        "attestations": "target sense sense_name kind year use_id document confidence text",
        "corrections": "target role sense sense_name uses decided followed merged occurrences "
        "followed_in_all",
    }.items()
}


def name_rows(word: Profile) -> Iterator[Row]:
    for sense in word.senses:
        picked = (one.use for one in word.labelled if one.sense == sense["sense"])
        use = word.uses[sense["typical"][0]] if sense["typical"] else next(picked, None)
        yield {key: sense[key] for key in ("sense", "uses", "guessed_definition")} | {
            "context_words": ", ".join(sense["context_words"]),
            "typical_use": use and Example.of(use).text,
            "use_id": use and use.id,
            "unknown_to_model": sense["unknown"],
            "source": "user" if sense["name"] else "model",
        }


def subsense_rows(word: Profile, timeline: Timeline) -> Iterator[Row]:
    """A share is of all the word's uses."""
    sizes = timeline.counts(word.senses).sum(axis=1)
    for sense in word.senses:
        for row in timeline.shares(timeline.counts(parts := sense["subsenses"]), sizes):
            part = parts[row["sense"]]
            about = {
                "subsense": part["subsense"],
                "context_words": ", ".join(part["context_words"]),
            }
            yield row | about | {"sense": sense["sense"]}


def collocate_rows(word: Profile) -> Iterator[Row]:
    return (row | {"sense": own["sense"]} for own in word.senses for row in own["collocates"])


def metadata_rows(word: Profile) -> Iterator[Row]:
    for column, values in by_metadata(word).items():
        for value, counts in values.items():
            for sense in range(len(word.senses)):
                share = {"uses": counts[sense], "share": counts[sense] / counts.total()}
                yield {"sense": sense, "column": column, "value": value} | share


def by_metadata(word: Profile) -> dict[str, dict[str, Counter[int]]]:
    """For each column and value, the sample's uses of each sense. Letter case does not count."""
    found: dict[str, dict[str, Counter[int]]] = {}
    spellings: dict[str, str] = {}
    for member in word.members:
        for column, value in json.loads(word.uses[member["row"]].origin.metadata).items():
            value = spellings.setdefault(fold(value), value)
            found.setdefault(column, {}).setdefault(value, Counter())[member["sense"]] += 1
    return {column: dict(sorted(values.items())) for column, values in found.items()}
