"""Sets in which one period's gold senses are given as labels, and the rest are to follow."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from sensedrift.config.schema import Config
from sensedrift.config.sources import Target, TextFile
from sensedrift.store.tsv import write_tsv
from sensedrift.study.run import Run
from sensedrift.text.formats.entries import source_files
from sensedrift.text.formats.reading import read_ready_made
from sensedrift.text.language.text import Language


def given_labels(config: Config, period: str) -> pd.DataFrame:
    """A table of senses for the words that have several in the period, and one of them later."""
    files, language = source_files(config.data, []), Language(*config.language_settings)
    rows = []
    for word, uses in read_ready_made(config.data, files, language).items():
        given = {use.id: use.gold_sense for use in uses if use.gold_sense and use.period == period}
        senses = set(given.values())
        if len(senses) > 1 and any(use.gold_sense in senses for use in uses if use.id not in given):
            rows += [(word, id, _named(sense)) for id, sense in given.items()]
    return pd.DataFrame(rows, columns=["target", "use_id", "sense"])


def with_labels(config: Config, labels: pd.DataFrame, study: Path) -> Config:
    """Write the labels into the study's folder, and have the config study their words by them."""
    study.mkdir(parents=True, exist_ok=True)
    write_tsv([labels], path := study.absolute() / "given_senses.tsv")
    targets = [Target(name=word) for word in labels["target"].unique()]
    return config.model_copy(update={"targets": targets, "senses": [TextFile(path=path)]})


def followers(run: Run, labels: pd.DataFrame) -> pd.DataFrame:
    """Each word's macro F1 over the other uses that have a given sense, and the commonest's."""
    scores = {}
    for word, given in labels.groupby("target"):
        uses, gold = run.uses(str(word)), run.gold(str(word))["gold_sense"].map(_named)
        scored = gold.isin(given["sense"]) & ~uses["use_id"].isin(given["use_id"])
        commonest = Counter(given["sense"]).most_common(1)[0][0]
        guesses = uses["sense_name"][scored].fillna(""), np.repeat(commonest, scored.sum())
        truth, senses = gold[scored], gold[scored].unique()
        scores[word] = [f1_score(truth, g, labels=senses, average="macro") for g in guesses]
    return pd.DataFrame.from_dict(scores, "index", columns=["sense_f1", "commonest_f1"])


def _named(sense: object) -> str:
    """A bare number would be taken for one of the model's senses."""
    return f"gold {sense}"
