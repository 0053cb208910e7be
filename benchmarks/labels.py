"""How much do a few labels from the gold improve the senses of a word's other uses?

Give the folders of finished studies of Word Usage Graphs, such as DWUG EN. No model is run.
"""

import sys
from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import sensedrift
from sensedrift.models.vectors import Labels, Vectors, unit
from sensedrift.senses.choosing import sums_by
from sensedrift.senses.corrections.labels import Act, Label
from sensedrift.senses.corrections.replaying import Replay
from sensedrift.study.run import Run

LABELS, DRAWS = (1, 5, 10, 20), range(100, 120)
FEWEST = 30  # uses with a gold sense
TICKED, HIDDEN = (1, 3, 6), 10  # uses; the fewest of a gold sense that a split is to bring out

Trials = Iterator[dict[str, object]]


def corrected(points: Vectors, clusters: Labels, act: Act, names: dict[int, int]) -> Labels:
    labels = [Label(act, f"s{name}", str(row), table="t") for row, name in names.items()]
    return Replay(labels, list(map(str, range(len(points)))), (points, None), clusters, None).senses


def labelling(points: Vectors, clusters: Labels, gold: Labels) -> Trials:
    """The ARI of the uses that got no label."""
    known = np.flatnonzero(gold >= 0)
    several = np.bincount(gold[known]).max() < 0.8 * len(known)
    for seed, size in product(DRAWS, LABELS):
        given, others = np.split(np.random.default_rng(seed).permutation(known), [size])
        means = unit(sums_by(points[given], pd.factorize(gold[given])[0]))
        found = {
            "no labels": clusters,
            "nearest mean": np.argmax(points @ means.T, axis=1),
            "followed": corrected(points, clusters, Act.LABEL, {row: gold[row] for row in given}),
        }
        aris = {name: adjusted_rand_score(gold[others], own[others]) for name, own in found.items()}
        yield {"largest sense under 80%": several, "labels": size} | aris


def splitting(points: Vectors, clusters: Labels, gold: Labels) -> Trials:
    """Of the uses that follow some of a sense that a cluster hides, how many are of that sense?"""
    table = pd.crosstab(clusters[gold >= 0], gold[gold >= 0])
    for (cluster, sense), count in table.stack().items():
        if count < HIDDEN or sense == table.loc[cluster].idxmax():
            continue
        pool = np.flatnonzero((clusters == cluster) & (gold >= 0))
        for seed, size in product(DRAWS, TICKED):
            ticked = np.random.default_rng(seed).permutation(pool[gold[pool] == sense])[:size]
            found = corrected(points, clusters, Act.SPLIT, dict.fromkeys(ticked, 0))
            others = np.setdiff1d(pool, ticked)
            went, should = found[others] != cluster, gold[others] == sense
            counts = {"went": went.sum(), "should": should.sum(), "right": (went & should).sum()}
            yield {"ticked": size, "others": len(others)} | counts


def words(run: Run) -> Iterator[tuple[str, tuple[Vectors, Labels, Labels]]]:
    for word in run.targets:
        gold, clusters = pd.factorize(run.gold(word)["gold_sense"])[0], run.uses(word)["sense"]
        if (gold >= 0).sum() >= FEWEST:
            yield word, (run.vectors(word, compared=True), clusters.to_numpy(int), gold)


def main(*folders: str) -> None:
    for run in map(sensedrift.load, folders):
        labelled, split = (
            pd.DataFrame(row | {"word": word} for word, own in words(run) for row in trials(*own))
            for trials in (labelling, splitting)
        )
        groups = labelled.groupby(list(labelled)[:2])
        means = groups.mean(numeric_only=True).assign(words=groups["word"].nunique())
        print(run.results.parent.name, means.round(3).to_string(), sep="\n")
        sums = split.groupby("ticked").sum(numeric_only=True)
        shares = {
            "precision": sums["right"] / sums["went"],
            "by chance": sums["should"] / sums["others"],
            "recall": sums["right"] / sums["should"],
        }
        print(f"Splits in {split['word'].nunique()} words", pd.DataFrame(shares).round(2), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
