"""Table 7: what the clusters follow, other than the senses."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sensedrift.config.kinds.pretrained import Pretrained
from sensedrift.config.kinds.registry import Model
from sensedrift.evaluation.bootstrap import estimate_mean
from sensedrift.evaluation.experiments.tables import figures
from sensedrift.evaluation.experiments.words import ModelledWord
from sensedrift.evaluation.metrics import acc
from sensedrift.models.vectors import Labels
from sensedrift.naming import stable_seed
from sensedrift.spelling import is_word
from sensedrift.text.language.text import CAPITALISES_NOUNS
from sensedrift.text.language.tokens import tokenize
from sensedrift.text.records import Use


def position(use: Use) -> str:
    """Whether the word is first, last or in the middle. Punctuation does not count."""
    if not is_word(use.token.left):
        return "first"
    return "middle" if is_word(use.token.right) else "last"


def names(use: Use) -> int:
    """Count the names: 0, 1 or more. Without tags, they are the capitalised inner words."""
    if use.names is not None:
        return min(use.names, 2)
    left = list(filter(is_word, tokenize(use.token.left)))
    right = list(filter(is_word, tokenize(use.token.right)))
    return min(sum(word.istitle() and len(word) > 1 for word in left[1:] + right), 2)


class Factor(NamedTuple):
    of: Callable[[Use], object]
    sways: Callable[[Model], bool]  # whether a model can see it at all


FACTORS = {
    "position": Factor(position, lambda model: isinstance(model, Pretrained)),
    "form": Factor(
        lambda use: use.token.word.lower(),
        lambda model: isinstance(model, Pretrained) and model.view == "token",
    ),
    "names": Factor(names, lambda model: True),
    "period": Factor(lambda use: use.period, lambda model: True),
}


def influences(
    words: list[ModelledWord],
    models: dict[str, Model],
    *,
    gold: str,
    seed: int,
    language: str = "en",
) -> pd.DataFrame:
    """Each factor's agreement, averaged over models, clusterings and periods, then over words."""
    rows = [row for word in words for row in _word_rows(word, models, seed, language)]
    cells = pd.DataFrame(rows, columns=["target", "row", "model", "value"])
    by_word = cells.groupby(["row", "model", "target"], sort=False)["value"].mean()
    return figures(
        {"gold": gold, "row": row, "model": column} | estimate_mean(values.to_numpy(), seed=seed)
        for (row, column), values in by_word.groupby(["row", "model"], sort=False)
    )


def _word_rows(
    word: ModelledWord, models: dict[str, Model], seed: int, language: str
) -> Iterator[dict[str, Any]]:
    uses = word.uses_file.read()
    table = pd.DataFrame({name: list(map(factor.of, uses)) for name, factor in FACTORS.items()})
    table["gold"] = [use.gold_sense for use in uses]
    senses = {name: word.senses(name) for name in models}
    for row, factor in FACTORS.items():
        if row == "names" and language in CAPITALISES_NOUNS and any(u.names is None for u in uses):
            continue  # A capital does not tell a name there.
        for name in (name for name, model in models.items() if factor.sways(model)):
            rng = np.random.default_rng(stable_seed(seed, word.name, row, name))
            for group in _clusterings(table, senses[name], jointly=row == "period"):
                agreements = _agreements(group[row], group["sense"].to_numpy(), rng)
                for column, value in agreements.items():
                    yield {"target": word.name, "row": row, "model": column, "value": value}
            for group in _clusterings(table.dropna(subset="gold"), senses[name], jointly=False):
                value = acc(group["gold"], group["sense"])
                yield {"target": word.name, "row": row, "model": "actual", "value": value}


def _clusterings(
    table: pd.DataFrame, senses: pd.DataFrame, *, jointly: bool
) -> Iterator[pd.DataFrame]:
    """The uses of each clustering with their `sense`. Periods are apart where that was done."""
    for method in ("kmeans", "ward"):
        apart = not jointly and f"{method}_per_period" in senses
        rows = table.join(senses[f"{method}_per_period" if apart else method].rename("sense"))
        rows = rows.dropna(subset="sense")
        yield from (group for _, group in rows.groupby("period" if apart else lambda _: 0))


def _agreements(factor: pd.Series, senses: Labels, rng: np.random.Generator) -> dict[str, float]:
    """ACC of the senses, of equally likely `random` ones, and of `shuffled` ones of their sizes."""
    return {
        "influence": acc(factor, senses),
        "random": acc(factor, rng.integers(len(set(senses)), size=len(senses))),
        "shuffled": acc(factor, rng.permutation(senses)),
    }
