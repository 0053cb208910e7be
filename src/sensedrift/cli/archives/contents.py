"""All that may go into an archive without text. What is not listed here stays out."""

from enum import Enum, auto
from types import EllipsisType
from typing import NamedTuple, TypeAlias

from sensedrift.evaluation import human


class Rule(Enum):
    """What becomes of a value, of each item of a list, or of each key of a mapping."""

    KEEP = auto()
    OMIT = auto()  # Only a run or a further correction needs it.
    NUMBER = auto()  # It is kept, and in a `.tsv` file it is read as a number.
    WORD = auto()  # of the corpus
    NAME = auto()  # in the corpus, which is withheld
    USE_ID = auto()
    USE = auto()  # a whole one
    GOLD_SENSE = auto()
    GOLD_NAME = auto()  # The data's own gold is named after its file.
    CONFOUNDS = auto()  # the warnings about a score
    UNMATCHED = auto()  # the complaints about the rows of the user's tables


# By column or field. The key `...` lets in any other plain number, where all are statistics.
Fields: TypeAlias = "dict[str | EllipsisType, Rule | Fields]"


class Listing(NamedTuple):
    """The rules for a Parquet file's columns and header. A JSON file has only a header."""

    columns: "Fields | Rule"
    header: Fields = {}


def _kept(names: str, numbers: str = "") -> Fields:
    rules = {names: Rule.KEEP, numbers: Rule.NUMBER}
    return {name: rule for listed, rule in rules.items() for name in listed.split()}


_STATISTICS: Fields = {...: Rule.NUMBER}
_NAME = _kept("target role")
_ID: Fields = {"use_id": Rule.USE_ID}
_GOLD: Fields = {"gold": Rule.GOLD_NAME}
_PAIR = _kept("period_a period_b note") | {"warnings": Rule.CONFOUNDS} | _STATISTICS
_USES = Listing(
    Rule.USE,
    _NAME
    | _kept("matches copies reused left_out documents shuffled following")
    | _kept("balance deal_by note"),
)
_GROUP = _kept("uses periods guessed_definition typical typical_by_period")
_GROUP |= {"context_words": Rule.WORD}
_COLLOCATE = _kept("period uses log_likelihood") | {"word": Rule.WORD}
_LABELS = _kept("clustering names followed touched origins namings")
_LABELS |= dict.fromkeys(["labelled", "excluded"], Rule.USE_ID)
_REPLAY: Fields = dict.fromkeys(["keys", "read", "steps", "notes"], Rule.OMIT)
_NOTES = Listing({}, _kept("excluded refound") | {"unmatched": Rule.UNMATCHED})
_FILE = r"[^/]+\.parquet"

# By their paths in work/: the files that `sensedrift.load` reads.
OPENED = {
    rf"uses/(all)?\d+/{_FILE}": _USES,
    rf"uses/all\d+/lists/{_FILE}": Listing(
        _kept("year period tokens documents"), _NAME | _kept("blocks")
    ),
    rf"vectors/[^/]+/\d+/{_FILE}": Listing(
        _ID | _kept("vector masked note"), _NAME | _kept("cut one_sense")
    ),
    rf"(senses|followed)/[^/]+/\d+/{_FILE}": Listing(
        _ID | _STATISTICS, _NAME | _kept("unknown") | {"own": _LABELS} | _REPLAY
    ),
    r"(followed/[^/]+|audited)/\d+/notes/labels\.json": _NOTES,
    rf"described/[^/]+/\d+/{_FILE}": Listing(
        _GROUP
        | _kept("sense name unknown near_distance")
        | {"near_words": Rule.WORD, "set_aside": Rule.NAME}
        | {
            "collocates": _COLLOCATE,
            "subsenses": _GROUP | _kept("subsense"),
            "members": _kept("row subsense labelled x y strangeness typicality"),
            "picked": Rule.USE,
        },
        _NAME | _kept("cut") | {"excluded": Rule.USE_ID, "own": _LABELS, "keys": Rule.OMIT},
    ),
    rf"counted/\d+/{_FILE}": Listing(
        _kept("sense confidence guess"),
        _NAME
        | _kept("tokens followed")
        | {
            "collocates": _COLLOCATE,
            "tallies": _kept("sense year") | _STATISTICS,
            "attestations": _kept("sense kind confidence assigned_sense turn") | {"use": Rule.USE},
        },
    ),
    rf"audited/\d+/{_FILE}": Listing(
        _kept("row is_drawn annotators answers is_ruled sense"),
        _NAME | _kept("senses periods corrected") | {"warnings": Rule.OMIT},
    ),
}

# The further files in work/ from which the tables and the pages are made anew.
REPORTED = {
    r"(decided|scores/targets)/scores\.parquet": Listing(
        _NAME | _PAIR | _kept("model measure rule"), _kept("masked")
    ),
    r"decided/events\.parquet": Listing(
        _NAME | _kept("period_a period_b kind until since source") | _STATISTICS
    ),
    rf"condition/{_FILE}": Listing(_kept("period") | _STATISTICS),
    rf"evaluation/{_FILE}": Listing(
        _GOLD | _kept("model task method scope metric note") | _STATISTICS
    ),
    r"discovered/chosen\.json": Listing({}, _kept("words percentiles") | _STATISTICS),
    r"uses/labelled\d+/notes/labels\.json": _NOTES,
    r"families/relatives\.json": Listing({}, _kept("relatives")),
    rf"uses/relatives\d+/{_FILE}": _USES,
    rf"compound_senses/[^/]+/[^/]+/{_FILE}": Listing(
        _ID | _kept("target") | _STATISTICS, _kept("items silhouettes relatives")
    ),
}

# The folders in work/ whose stages are performed again on those files, in this order.
REMADE = ("experiments/compounds", "rivals", "presented/*", "tables", "report")

_ESTIMATE = _GOLD | _kept("model note", "value ci_low ci_high n")
_ESTIMATING = "pseudowords sense_clustering graded_change binary_change influences layers"
# By their paths in results/: the other tables. An experiment's page is drawn anew from its table.
TABLES = {
    "evaluation": _ESTIMATE | _kept("task method scope metric", "n_gold"),
    "discovery": {"word": Rule.WORD}
    | _kept("", "shift uses studied percentile sense_shift misfit context_shift read"),
    "experiments/pseudowords_by_pair": _kept("target model note", "ari ari_sd acc acc_sd n"),
    "experiments/thresholds": _NAME | _kept("model measure rule", "score threshold"),
    "experiments/gold_senses": _kept("target period", "senses senses_of_one_use largest_sense"),
    "experiments/ratings": _kept("target period_a period_b", " ".join(human.COLUMNS)),
    "experiments/adaptation": _kept("model", "step held_out_loss"),
    "experiments/plots": _ID
    | _kept("target model period", "x y predicted")
    | {"gold": Rule.GOLD_SENSE},
} | {f"experiments/{name}": _ESTIMATE | _kept("row", "published") for name in _ESTIMATING.split()}

# Of `run.json`, beside its config, checksums and warnings.
RECORD_FIELDS = _kept("periods versions code revisions excluded refound stages")
RECORD_FIELDS |= {"unmatched": Rule.UNMATCHED}

# By section, the config's keys whose values are free text. Numbers, switches and choices from a
# fixed set hold none. Paths and the values of `where` are numbered, and a date pattern is masked.
CONFIG_TEXT = {
    "Config": "language periods groups balance deal_by gold models sweeps primary published "
    "published_by rivals",
    "Source": "format paths dataset version encoding date_pattern metadata where groups",
    "Background": "periods",
    "Columns": "text date document target file author title",
    "Target": "name forms modifier head",
    "TargetFile": "encoding",
    "TextFile": "encoding",
    "Planted": "host donor since",
    "GoldFiles": "encoding",
    "Weights": "checkpoint revision",
    "Word2Vec": "encoding",
    "Concatenation": "parts",
    "Plugin": "name",
    "Occurrences": "model targets",
    "Discovery": "words",
    "Change": "measure verdict deviations",
    "Pseudowords": "encoding models",
    "Layers": "model",
    "Plot": "target model",
    "Compounds": "models encoding",
    "Compute": "device",
}

# The warnings about a run. Only the part that matches goes in, so no file's name before it.
WARNINGS = [
    r"left out \d+ (documents|rows|uses|files|judgments) [\w ]+\.",
    r"left out \d+ rows that [a-z ]+, such as row \d+\.",
    r"\d+ files are copies of others\.",
    r"\d+ of \d+ spans seem to point at something other than their target",
    r"\d+ of \d+ targets have a compositionality rating\.",
    r"\d+ words (have no clusters|are rated in isolated pairs), [a-z ]+\.",
    r"^no periods are given, so .+ are compared\.",
    r"^there is no text in .+\. The periods around a gap are neighbours\.",
    r"^the data has one period, [a-z ]+\.",
    r"^the (graded|binary) gold for \S+ (is −COMPARE,|was computed) from the \w+\.",
    r"^the model is trained on the data itself, [a-z ]+\.",
    r"^senses get no definitions, [\w ]+\.",
]
