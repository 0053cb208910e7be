"""Score two lists of sentences with the recommended model, without a workflow."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from sensedrift.change.assessing import Assessment
from sensedrift.change.documents import document_numbers
from sensedrift.change.scoring import score_target
from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.config.schema import MAX_USES
from sensedrift.errors import InputError
from sensedrift.marked import Marked
from sensedrift.models import sense_encoder
from sensedrift.models.adapters import read_card
from sensedrift.models.checkpoints import fetch
from sensedrift.models.transformer import Encoder
from sensedrift.models.vectors import present
from sensedrift.senses.clustering import clusterings_table, with_unknown
from sensedrift.senses.comparing import with_masked
from sensedrift.senses.unknown import Dating
from sensedrift.study.planning.sense_models import shipped_adapter
from sensedrift.text.language.excerpts import chosen
from sensedrift.text.language.identifying import Specimen, language_of
from sensedrift.text.language.letters import plain
from sensedrift.text.language.text import Language
from sensedrift.text.records import Date, Origin, Use

_PERIODS = ["old", "new"]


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
    tools = Language(_language(lists, language))
    uses = [use for name, own in lists.items() for use in _uses(own, name, target, tools)]
    encoder, cut = _encoder(tools.code)
    view = SenseTuned().default_view(tools.code)
    (vectors,), masked = encoder.vectors([use.view(view) for use in uses], [()])
    if not present(vectors).all():
        raise InputError(f'the model\'s tokenizer drops "{target}".')
    ids, periods = [use.id for use in uses], [str(use.period) for use in uses]
    compared = with_masked(vectors, masked)
    senses = clusterings_table(
        ids,
        vectors,
        None,
        methods=["average"],
        target=target,
        max_senses=2,
        cut=cut,
        seed=seed,
        masked=masked,
    )
    dating = Dating(np.array(list(map(_PERIODS.index, periods))), document_numbers(uses, _PERIODS))
    senses, _ = with_unknown(senses, vectors, masked, dating, cut, seed)
    twins = pd.factorize(pd.Series([use.token.text for use in uses]))[0]
    rows = score_target(
        periods, compared, pd.DataFrame(), periods=_PERIODS, min_uses=2, documents=twins
    )
    table = pd.DataFrame([use.token for use in uses]).assign(period=periods)
    return Comparison(
        next(row["score"] for row in rows if row["measure"] == SenseTuned.measure),
        Assessment(target, uses, compared, {}, [], _PERIODS, 2, seed, tests=1000).p(*_PERIODS),
        table[["period", *Marked._fields]].assign(sense=senses["average"].to_pylist()),
    )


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
    found = [language.find(plain(text), target) for text in sentences]
    if lacking := [marked.text for marked in found if not marked.word]:
        raise InputError(f'{name}: {len(lacking)} sentences lack "{target}": "{lacking[0]:.80}".')
    return [
        Use(f"{name}{n}", Origin(str(n), Date(period=name)), one, language.lemmatized(one, target))
        for n, one in enumerate(found)
    ]


@cache
def _encoder(language: str) -> tuple[Encoder, float | None]:
    base = read_card(adapter := shipped_adapter("default", SenseTuned(), language)).base
    return sense_encoder.load(fetch(base.checkpoint, base.revision), adapter)
