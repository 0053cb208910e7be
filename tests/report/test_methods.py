"""The methods paragraph states every setting that changes a result, and truly."""

from pathlib import Path
from types import UnionType
from typing import Annotated, Literal, Union, get_args, get_origin

import pandas as pd
import pytest

from sensedrift.change.ranking import RANKING_COLUMNS
from sensedrift.config.kinds.registry import KINDS
from sensedrift.config.schema import Config
from sensedrift.config.section import Section
from sensedrift.report.corpus import period_table
from sensedrift.report.methods import Facts, describe_methods
from sensedrift.report.settings import NO_EFFECT

WEIGHTS = {"checkpoint": "org/model", "revision": "abc"}
MODELS = {kind: {"kind": kind} for kind in KINDS if kind != "plugin"}
MODELS["concatenation"] |= {"parts": ["ppmi_svd", "word2vec"]}
MODELS["transformer"] |= WEIGHTS | {"adapt": {}}
MODELS["marker"] |= WEIGHTS
MODELS["sense_tuned"] |= WEIGHTS
TEXT = {"format": "table", "path": "texts.csv"}
TRAIN = {"leave_out": ["words.txt"], "glossed": ["uses.csv"]}
EVERY_SECTION = {
    "data": TEXT,
    "corpus": TEXT,
    "reference": TEXT,
    "periods": {"early": [1800, 1899], "late": [1900, 1999]},
    "targets": ["plant"],
    "discovery": {"by": "meaning", "count": 5},
    "planted": [{"host": "law", "donor": "war", "share": 0.2}],
    "gold": {"mine": {"graded": "gold.txt"}},
    "models": MODELS
    | {
        "tuned": MODELS["sense_tuned"] | {"train": TRAIN | {"uses": TEXT | {"format": "uses"}}},
        "copied": {"kind": "sense_tuned", "path": "copy"},  # Its size picks the adapter.
        "taught": MODELS["sense_tuned"] | {"train": {"distil": {"teacher": "t", "text": ["a"]}}},
    },
    "primary": "sense_tuned",
    "senses": ["senses.csv"],
    "occurrences": {},
    "pseudowords": {},
    "layers": {"model": "transformer", "sets": [[1]]},
    "plots": ["plant"],
}
OTHER_SECTIONS = {
    "data": {"dataset": "dwug_en"},
    "period_bins": {"from": 1800, "to": 1999, "every": 100},
    "compounds": {},
    "models": {"m": {"kind": "ppmi_svd", "sweep": {"window": [2, 5]}}},
}


def paragraph(given, rule="significant_and_unusual", **facts):
    config = given if isinstance(given, Config) else Config.model_validate(given)
    periods = config.given_periods or {"a": None, "b": None}
    ranking = pd.DataFrame([{"target": "plant", "p": 0.1, "rule": rule, "note": ""}])
    table = period_table(periods, dict.fromkeys(periods, 9), None)
    rivals = {name: list(words) for name, words in config.rivals.items()}
    facts = {"random_words": config.random_count, "rivals": rivals} | facts
    return describe_methods(config, Facts(table, ranking.reindex(columns=RANKING_COLUMNS), **facts))


def parts_of(annotation):
    """The annotation, and all that it is made of."""
    yield annotation
    for inner in get_args(annotation)[: 1 if get_origin(annotation) is Annotated else None]:
        yield from parts_of(inner)


def keys_of(section):
    """Every key of the schema that holds a value, with the section that it is in."""
    for name, field in section.model_fields.items():
        types = [part for part in parts_of(field.annotation) if isinstance(part, type)]
        inner = [part for part in types if issubclass(part, Section)]
        yield from (key for part in inner for key in keys_of(part)) if inner else [(section, name)]


def another(value, annotation):
    """A value of that type which is not `value`."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Annotated, Union, UnionType):
        return another(value, arguments[0])
    if origin is Literal:
        return next(choice for choice in reversed(arguments) if choice != value)
    if origin in (list, tuple):
        return [another(None, arguments[0]), another(1, arguments[0])]
    if origin is dict:
        return {"other": another(None, arguments[1])}
    if annotation in (int, float):
        return (value or 0) + 7
    return {bool: not value, Path: Path("folder/other")}.get(annotation, "other")


def edits(value, path=""):
    """Each key's section, name and path, and `value` with that key changed."""
    if isinstance(value, Section):
        for name, field in type(value).model_fields.items():
            now, key = getattr(value, name), f"{path}.{name}".lstrip(".")
            if (type(value), name) in KEYS:
                edited = (
                    OTHER_VALUES[key] if key in OTHER_VALUES else another(now, field.annotation)
                )
                yield (type(value), name), key, value.model_copy(update={name: edited})
            for *about, edited in edits(now, key):
                yield *about, value.model_copy(update={name: edited})
    elif isinstance(value, dict):
        for name, inner in value.items():
            yield from ((*about, value | {name: new}) for *about, new in edits(inner, path))
    elif isinstance(value, list) and value:
        yield from ((*about, [new, *value[1:]]) for *about, new in edits(value[0], path))


# A section's `kind` is its type, and the plan copies the top level's `groups` into a source.
KEYS = {
    (section, name)
    for section, name in keys_of(Config)
    if name != "kind" and (name != "groups" or section is Config) and section is not KINDS["plugin"]
}
OTHER_VALUES = {"primary": "ppmi_svd", "data.format": "uses", "sweeps": {}}


@pytest.mark.filterwarnings("ignore:Pydantic serializer")
def test_each_key_changes_the_paragraph_or_is_listed_as_having_no_effect():
    stated, exempt = set(), set()
    for given in EVERY_SECTION, OTHER_SECTIONS:
        config = Config.model_validate(given)
        before = paragraph(config)
        for key, path, edited in edits(config):
            if any(f"{path}.".startswith(f"{listed}.") for listed in NO_EFFECT):
                exempt.add(key)
            elif path != "primary" or given is EVERY_SECTION:
                stated |= {key} if paragraph(edited) != before else set()
    assert len(stated) > 150
    assert KEYS - stated - exempt == set()


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"data": TEXT | {"where": {"party": ["Whig"]}}}, "the texts whose party is Whig in texts"),
        (
            {"random_words": 50},
            "50 random words of the State of the Union addresses were sought, and 40 scored",
        ),
        ({}, "(α = 1) and SVD (γ = 0) with 100 dimensions and a window of 20 words"),
        ({}, "exceeded its own mean over random permutations of the documents by more than did"),
        ({"targets": [{"name": "mine", "forms": ["mines"]}]}, "targets: mine (forms: mines)"),
        ({"gold": {"g": {"graded": "/home/mary/gold.txt"}}}, "gold (g (graded: gold.txt))"),
    ],
)
def test_what_it_says(changes, said):
    given = {"data": {"format": "sotu"}, "models": {"m": {"kind": "ppmi_svd"}}}
    assert said in paragraph(given | changes, random_words=40)


@pytest.mark.parametrize(
    ("language", "keys", "said"),
    [
        ("en", {"path": "copy"}, "english.safetensors (Hu et al. 2022) that was trained"),
        ("de", {"path": "copy"}, "multilingual.safetensors (Hu et al. 2022) that was distilled"),
        (
            "de",
            {"checkpoint": "xlm-roberta-large", "revision": "main"},
            "large.safetensors (Hu et al. 2022) that was trained",
        ),
    ],
)
def test_it_names_the_shipped_adapter_and_how_that_was_made(language, keys, said):
    model = {"kind": "sense_tuned", **keys}
    assert said in paragraph({"data": TEXT, "language": language, "models": {"m": model}})


@pytest.mark.parametrize(("language", "distilled"), [("en", False), ("de", True)])
def test_of_the_small_models_only_that_for_other_languages_was_distilled(language, distilled):
    model = {"kind": "sense_tuned", "size": "small", "path": "copy"}
    text = paragraph({"data": TEXT, "language": language, "models": {"m": model}})
    assert ("distilled" in text) == distilled


def test_the_paragraph_credits_the_user_only_with_the_uses_that_they_decided():
    config = {"data": TEXT, "targets": ["plant"], "senses": ["senses.csv"]}
    config["models"] = {"svd": {"kind": "ppmi_svd"}}
    named = paragraph(config, corrected=2)
    assert "applied to 2 words. We decided the sense of 0 uses one by one." in named
    split = paragraph(config, corrected=1, decided=1, followed=16)
    assert "of 1 use one by one, and 16 of the sampled uses moved by their similarity." in split
