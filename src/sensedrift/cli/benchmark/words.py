"""What a finished study says of each word, beside the truth."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from sensedrift.change.kinds import ChangeKind
from sensedrift.change.ranking import ranking
from sensedrift.change.settings import LIKELY
from sensedrift.evaluation.human import rated_pairs
from sensedrift.evaluation.metrics import ari
from sensedrift.models.vectors import present, unit
from sensedrift.spelling import match_names
from sensedrift.store.folders import Role
from sensedrift.store.frames import typed
from sensedrift.study.planning.plan import Plan
from sensedrift.study.run import Run
from sensedrift.text.gold.records import Gold

MOMENTS = ["n", "x", "y", "xx", "yy", "xy"]  # of the ranks of a word's rated pairs
_COLUMNS = ["graded", "binary", "score", "changed", "ari", "one_sense", "new_sense"]


def word_table(run: Run, plan: Plan, role: str) -> pd.DataFrame:
    """A row for each word of that role. An undecided one is `guessed` by its probability."""
    first, last = run.periods[0], run.periods[-1]
    gold = plan.golds[-1] if plan.golds else Gold("none")
    a, b = gold.periods or (first, last)
    ranked = ranking(run.table("scores"), plan.rule, Role(role))
    ranked = ranked[(ranked["period_a"] == a) & (ranked["period_b"] == b)].set_index("target")
    words, events = run.words(role), run.table("events")
    gained = set(events.loc[events["kind"] == ChangeKind.NEW_SENSE, "target"])
    truths = {
        task: {word: values[name] for word, name in match_names(words, values).items()}
        for task, values in (("graded", gold.graded), ("binary", gold.binary))
    }
    table = typed((dict(_senses(run, word)) for word in words), dict.fromkeys(_COLUMNS, "float64"))
    table = table.set_axis(words).assign(
        **{task: pd.Series(values, dtype=float) for task, values in truths.items()},
        score=ranked["score"],
        changed=ranked["changed"].fillna(0).astype(float),
        decided=ranked["changed"].notna().astype(float),
        guessed=ranked["changed"]
        .astype(float)
        .fillna((ranked["probability"] >= LIKELY).astype(float)),
        unknown=[
            float(any(s["unknown"] and not s["set_aside"] for s in run.profile(w).senses))
            for w in words
        ],
        new_sense=[float(word in gained) for word in words],
    )
    right = (table["changed"] == table["binary"]).astype(float)
    right = right.where(table["binary"].notna() & (table["decided"] == 1))
    table["yes_right"], table["no_right"] = (right.where(table["changed"] == v) for v in (1, 0))
    return table.join(_moments(run, words))


def _senses(run: Run, word: str) -> Iterator[tuple[str, Any]]:
    uses = run.gold(word).assign(sense=run.uses(word)["sense"]).dropna(subset="gold_sense")
    if len(uses := uses.dropna(subset="sense")) > 1:
        yield "ari", ari(uses["gold_sense"], uses["sense"].astype(int))
        yield "one_sense", ari(uses["gold_sense"], np.zeros(len(uses), int))


def _moments(run: Run, words: list[str]) -> pd.DataFrame:
    """Sum each word's ranks. They are over the whole set, so they give Spearman's correlation."""
    frames = []
    for word in words:
        pairs, vectors = rated_pairs(run.gold(word)), unit(run.vectors(word, compared=True))
        pairs = pairs[present(vectors)[pairs["a"]] & present(vectors)[pairs["b"]]]
        cosines = (vectors[pairs["a"]] * vectors[pairs["b"]]).sum(axis=1)
        frames.append(pd.DataFrame({"word": word, "x": cosines, "y": pairs["median"]}))
    pairs = pd.concat(frames)
    x, y = rankdata(pairs["x"]), rankdata(pairs["y"])
    moments = dict(zip(MOMENTS, [np.ones_like(x), x, y, x * x, y * y, x * y], strict=True))
    return pd.DataFrame(moments).groupby(pairs["word"].to_numpy()).sum()
