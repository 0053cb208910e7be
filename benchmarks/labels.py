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
from sensedrift.api.runs import Run
from sensedrift.clustering.following import Taught, followed
from sensedrift.models.vectors import unit

LABELS, DRAWS = (1, 5, 10, 20), range(100, 120)
FEWEST = 30  # uses with a gold sense


def trials(run: Run, word: str) -> Iterator[dict[str, object]]:
    gold, clusters = pd.factorize(run.gold(word)["gold_sense"])[0], run.uses(word)["sense"]
    points, clusters = run.vectors(word, compared=True), clusters.to_numpy(int)
    if len(known := np.flatnonzero(gold >= 0)) < FEWEST:
        return
    several = np.bincount(gold[known]).max() < 0.8 * len(known)
    for seed, size in product(DRAWS, LABELS):
        given, others = np.split(np.random.default_rng(seed).permutation(known), [size])
        senses = np.full(len(gold), -1)
        senses[given] = pd.factorize(gold[given])[0]
        taught = Taught(senses, np.zeros(len(gold), bool), senses.max() + 1)
        means = unit(np.eye(taught.distinct)[senses[given]].T @ points[given])
        found = {
            "no labels": clusters,
            "nearest mean": np.argmax(points @ means.T, axis=1),
            "followed": followed(points, None, clusters, taught, None),
        }
        aris = {name: adjusted_rand_score(gold[others], own[others]) for name, own in found.items()}
        yield {"largest sense under 80%": several, "labels": size, "word": word} | aris


def main(*folders: str) -> None:
    for run in map(sensedrift.load, folders):
        table = pd.DataFrame(row for word in run.targets for row in trials(run, word))
        groups = table.groupby(list(table)[:2])
        means = groups.mean(numeric_only=True).assign(words=groups["word"].nunique())
        print(run.results.parent.name, means.round(3).to_string(), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
