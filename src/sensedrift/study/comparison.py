"""Score two lists of sentences with the recommended model, without a workflow."""

import os
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa
from platformdirs import user_cache_path

from sensedrift.change.assessing import Assessment
from sensedrift.change.evidence import Evidence
from sensedrift.change.settings import Measuring, Permuting
from sensedrift.config.change import Clustering
from sensedrift.config.kinds.pretrained import Weights
from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.config.schema import MAX_USES
from sensedrift.errors import InputError
from sensedrift.marked import Marked
from sensedrift.models.adapters import read_card
from sensedrift.models.vectors import present
from sensedrift.naming import safe_name
from sensedrift.store.files import sha256
from sensedrift.store.folders import Folder, Name, Role, placed
from sensedrift.store.settings import UserFile
from sensedrift.store.store import Store
from sensedrift.study.planning.given import Hardware
from sensedrift.study.planning.inputs import Inputs
from sensedrift.study.planning.sense_models import shipped_adapter
from sensedrift.study.planning.weights import settle_weights
from sensedrift.study.steps.cluster import Grouping, Method, cluster
from sensedrift.study.steps.embed import Embedding, Pass, embed
from sensedrift.study.steps.score import Scoring, score_rows
from sensedrift.study.word import words_in
from sensedrift.text.language.excerpts import chosen
from sensedrift.text.language.identifying import Specimen, language_of
from sensedrift.text.language.letters import plain
from sensedrift.text.language.text import Language
from sensedrift.text.records import Date, Origin, Use
from sensedrift.uses.tables import Uses, UsesHeader, uses_table

_PERIODS = ["old", "new"]
_LOADED: dict[str, Any] = {}  # the encoders


class Comparison(NamedTuple):
    score: float  # SAMD, as in the ranking: it does not depend on the lists' lengths.
    p: float  # It takes each sentence for a document of its own.
    uses: pd.DataFrame  # period, text, start, end, sense


def compare(
    old: Iterable[str],
    new: Iterable[str],
    target: str,
    *,
    language: str | None = None,
    seed: int = 0,
) -> Comparison:
    """How differently `target` is used in two lists of sentences, at its first place in each."""
    lists = {"old": _listed(old, "old"), "new": _listed(new, "new")}
    if (count := sum(map(len, lists.values()))) > MAX_USES:
        raise InputError(f"{count:,} sentences are too many. Sample {MAX_USES:,} or fewer.")
    tools, model = Language(_language(lists, language)), SenseTuned()
    uses = [
        use for name, sentences in lists.items() for use in _uses(sentences, name, target, tools)
    ]
    embedding = Embedding(
        through=_pass(tools.code), view=model.default_view(tools.code), layer_sets=[()]
    )
    with TemporaryDirectory() as folder:
        store = Store(Path(folder), threads=os.cpu_count() or 1, loaded=_LOADED)
        sample = store.cached(Uses, Name(target, Role.TARGET), _sample, uses)
        parts = {"uses": [Folder(Path(), placed([sample]))]}
        of_model = Path(safe_name(model.kind), "0")
        parts["vectors"] = [Folder(of_model, embed(store, words_in(**parts), embedding, None))]
        grouping = Grouping(method=Method.of(Clustering(max_senses=2), seed), language=tools.code)
        parts["senses"] = [Folder(of_model, cluster(store, words_in(**parts), grouping))]
        (word,) = words_in(**parts)
        evidence, senses = Evidence.of(word.sample, word.embedded), word.clustered.labels("average")
        if not present(evidence.vectors).all():
            raise InputError(f'the model\'s tokenizer drops "{target}".')
        measuring = Measuring(periods=_PERIODS, min_uses=2)
        rows = score_rows(
            word, Scoring(measuring=measuring, models=[model.kind], primary=model.kind)
        )
        score = next(row["score"] for row in rows if row["measure"] == model.measure)
    test = Permuting(
        periods=_PERIODS, min_uses=2, seed=seed, measure=model.measure, language=tools.code
    )
    table = pd.DataFrame(
        [(use.period, *use.token) for use in uses], columns=["period", *Marked._fields]
    )
    return Comparison(
        score, Assessment(evidence, test, 1000).p(*_PERIODS), table.assign(sense=senses.astype(int))
    )


def _sample(uses: list[Use]) -> tuple[pa.Table, UsesHeader]:
    """It has no documents, so for its score by chance a repeated sentence is dealt as one."""
    matches = Counter(str(use.period) for use in uses)
    return uses_table(uses), UsesHeader(matches=matches, documents=dict.fromkeys(_PERIODS, 1))


def _language(lists: dict[str, list[str]], given: str | None) -> str:
    specimens = {name: Specimen("\n".join(chosen(own))) for name, own in lists.items()}
    code = given or language_of(specimens.values())
    for name, own in specimens.items():
        if own.contradicts(code):
            raise InputError(f'{name}: the text is in the language "{own.language}", not "{code}".')
    return code


def _listed(sentences: Iterable[str], name: str) -> list[str]:
    if len(listed := [] if isinstance(sentences, str) else list(sentences)) < 2:
        raise InputError(f"{name}: give a list of two or more sentences.")
    return listed


def _uses(sentences: list[str], name: str, target: str, language: Language) -> list[Use]:
    marks = [language.find(plain(text), target) for text in sentences]
    if lacking := [marked.text for marked in marks if not marked.word]:
        raise InputError(f'{name}: {len(lacking)} sentences lack "{target}": "{lacking[0]:.80}".')
    first = _PERIODS.index(name) * MAX_USES  # A table has its uses in the order of their ids.
    return [
        Use(f"{n:05}", Origin(str(n), Date(period=name)), use, language.lemmatized(use, target))
        for n, use in enumerate(marks, first)
    ]


@cache
def _pass(language: str) -> Pass:
    adapter = shipped_adapter("default", model := SenseTuned(), language)
    inputs = Inputs(user_cache_path("sensedrift"), remember=False)
    _, checkpoint = settle_weights(
        Weights(**read_card(adapter).base.model_dump()), language, inputs
    )
    file = UserFile(path=adapter, checksum=sha256(adapter))
    return Pass.of(model, checkpoint, file, Hardware(device="auto", precision="float32"))
