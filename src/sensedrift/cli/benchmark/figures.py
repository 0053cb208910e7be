"""Each model's figures and each two models' differences, with intervals from resampling words."""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sensedrift.cli.benchmark.suite import CHANGED, CONTROLS, LABELLED, STEADY, Set
from sensedrift.cli.benchmark.words import MOMENTS
from sensedrift.evaluation.bootstrap import RESAMPLES, interval
from sensedrift.evaluation.metrics import Values, correlation_of_sums, f1, spearman
from sensedrift.naming import stable_seed
from sensedrift.store.frames import typed

POOLED, BASELINE = "mean", "baseline"
_COLUMNS = {
    **dict.fromkeys(["set", "part", "model", "minus", "metric"], "str"),
    **dict.fromkeys(["value", "ci_low", "ci_high"], "float64"),
    "n": "Int64",
}
Words = dict[str, pd.DataFrame]  # from `word_table`, by model
Key = tuple[str, str | None, str]  # a model, the one that is subtracted from it, and a metric


def _mean(values: Values) -> Values:
    return np.asarray(values.mean(axis=-1))


class Metric(NamedTuple):
    of: Callable[..., Values]
    columns: list[str]
    trivial: dict[str, Any] | None = None  # what the baseline has in those columns


_OF_DECIDED = ["yes_right", "no_right"]  # Each model and set has them on other words, or on none.
_VERDICTS, _SHARES = ["decided", *_OF_DECIDED], ["changed", "new_sense", "unknown"]
METRICS = {
    "spearman": Metric(spearman, ["graded", "score"]),
    "f1": Metric(f1, ["binary", "guessed"], {"guessed": 1.0}),
    "ari": Metric(_mean, ["ari"], {"ari": lambda words: words["one_sense"]}),
    "pairs": Metric(correlation_of_sums, MOMENTS),
    **{name: Metric(_mean, [name]) for name in (*_VERDICTS, *_SHARES)},
    "sense_f1": Metric(_mean, ["sense_f1"], {"sense_f1": lambda words: words["commonest_f1"]}),
}
_RATED, _PLANTED = ["spearman", "f1", "ari", "pairs", *_VERDICTS], ["ari", *_SHARES]
_OF_PART = dict.fromkeys([CONTROLS, STEADY, CHANGED], _PLANTED[1:]) | {LABELLED: ["sense_f1"]}


class _Estimate(NamedTuple):
    draws: Values  # The first is of the words as they are.
    words: int

    def row(self) -> dict[str, Any]:
        spread = interval(self.draws[1:]) if self.words > 2 else {}
        return {"value": self.draws[0], "n": self.words} | spread


def benchmark_table(studied: list[tuple[Set, Words]]) -> pd.DataFrame:
    """Tabulate the figures. A row with `minus` is a difference. The mean omits sets with parts."""
    rows, by_set = [], dict[Key, list[_Estimate]]()
    for dataset, words in studied:
        for part, names in dataset.parts.items():
            tables = {model: table[table.index.isin(names)] for model, table in words.items()}
            for key, estimate in _estimates(tables, _OF_PART.get(part, _PLANTED), dataset.name):
                rows.append(_row(dataset.name, key, estimate) | {"part": part})
        for key, estimate in () if dataset.parts else _estimates(words, _RATED, dataset.name):
            rows.append(_row(dataset.name, key, estimate))
            if key[2] not in _OF_DECIDED:
                by_set.setdefault(key, []).append(estimate)
        rows += (
            {"set": dataset.name, "model": f"{model} (published)", "metric": metric, "value": value}
            for model, figures in dataset.published.items()
            for metric, value in figures.items()
        )
    for key, estimates in by_set.items():
        # A mean over fewer sets could not be set beside the other models'.
        if 1 < len(estimates) == max(len(e) for k, e in by_set.items() if k[2] == key[2]):
            draws, sizes = zip(*estimates, strict=True)
            rows.append(_row(POOLED, key, _Estimate(np.mean(draws, axis=0), sum(sizes))))
    return typed(rows, _COLUMNS)


def _row(name: str, key: Key, estimate: _Estimate) -> dict[str, Any]:
    return dict(zip(("model", "minus", "metric"), key, strict=True), set=name, **estimate.row())


def _estimates(words: Words, metrics: list[str], name: str) -> Iterator[tuple[Key, _Estimate]]:
    """Estimate each metric. Two models are compared on their shared words, and same resamples."""
    for metric in metrics:
        of, columns, trivial = METRICS[metric]
        tables = dict(words)
        if trivial:
            tables[BASELINE] = next(iter(words.values())).assign(**trivial)
        tables = {model: table[columns].dropna() for model, table in tables.items()}
        pairs = () if metric in _OF_DECIDED else combinations(tables, 2)
        for a, b in [*((model, None) for model in tables), *pairs]:
            shared = tables[a].index.intersection(tables[b or a].index).sort_values()
            if n := len(shared):
                drawn = np.random.default_rng(stable_seed(name)).integers(n, size=(RESAMPLES, n))
                picks = np.vstack([np.arange(n), drawn])
                first, *second = (
                    of(*tables[model].loc[shared].to_numpy(float).T[:, picks])
                    for model in filter(None, (a, b))
                )
                if not np.isnan((draws := first - sum(second))[0]):
                    yield (a, b, metric), _Estimate(draws, n)
