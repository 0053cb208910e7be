"""Do an audit's intervals cover the true shares, with the gold as the auditor? What do they save?

Usage: audits.py rated STUDY, for a finished study of data with gold senses, such as DWUG EN
       audits.py planted FOLDER
"""

import json
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from common import state_of_the_union
from occurrences import PERIODS, with_new_senses

import sensedrift
from sensedrift.audit.drawing import items_of, next_draws
from sensedrift.audit.estimates import Audit, Cells, cells_of, weights_of
from sensedrift.audit.stored import OTHER_SENSE, Audited
from sensedrift.config.sources import Target
from sensedrift.study.live import Study
from sensedrift.text.language.text import Language
from sensedrift.uses.occurrences import every_use

DRAWS, DECISIONS = 200, (20, 50, 100)


def population(rows: pd.DataFrame) -> np.ndarray:
    """Count the uses by period, guess and truth."""
    senses = sorted({*rows["truth"], *rows["guess"]} - {OTHER_SENSE})
    cells, sizes = cells_of(rows, rows["period"], sorted(set(rows["period"])), senses)
    counts = np.zeros((sizes.size, len(senses) + 1), int)
    np.add.at(counts, (cells, pd.Index(senses, int).get_indexer(rows["truth"])), 1)
    return counts.reshape(*sizes.shape, -1)


def audited(counts: np.ndarray, decisions: int, rng: np.random.Generator) -> Cells:
    """Audit many times. Each time has bins of its own."""
    sizes = counts.sum(axis=-1)
    drawn = Cells(sizes, 0 * sizes, 0.0 * counts).with_more(decisions).drawn
    pairs = zip(counts.reshape(sizes.size, -1), drawn.flat, strict=True)
    answers = np.stack([rng.multivariate_hypergeometric(*pair, DRAWS) for pair in pairs], axis=1)
    answers = answers.reshape(-1, *counts.shape[1:])
    return Cells(np.tile(sizes, (DRAWS, 1)), np.tile(drawn, (DRAWS, 1)), answers)


def covered(cells: Cells, counts: np.ndarray) -> np.ndarray:
    """Flag the intervals that have the true share, but for senses that a period lacks or fills."""
    _, low, high = cells.shares
    truth = np.resize(counts.sum(axis=1) / counts.sum(axis=(1, 2))[:, None], low.shape)
    return ((low - 1e-9 <= truth) & (truth <= high + 1e-9))[(truth > 0) & (truth < 1)]


def plain_size(rows: pd.DataFrame, margin: float, rng: np.random.Generator) -> int:
    """Count the decisions that give this margin without any guess, by the same intervals."""
    counts, few, many = population(rows.assign(guess=OTHER_SENSE)), 1, len(rows)
    while many - few > 1:
        size = (few + many) // 2
        few, many = (size, many) if audited(counts, size, rng).margin > margin else (few, size)
    return many


def measured(words: list[pd.DataFrame]) -> Iterator[str]:
    """Each word has a `guess` and a `truth` for each use, as the numbers of its named senses."""
    rng, words = np.random.default_rng(0), [rows for rows in words if rows["truth"].nunique() > 1]
    models = {
        "the default model": lambda rows: rows["guess"],
        "its guesses shuffled": lambda rows: rng.permutation(rows["guess"]),
        "always wrong": lambda rows: rows["truth"].map(_another(rows["truth"])),
        "always right": lambda rows: rows["truth"],
    }
    right = np.mean([(rows["guess"] == rows["truth"]).mean() for rows in words])
    yield f"{len(words)} words with several senses, of whose uses the model has {right:.0%} right"
    for decisions, (model, guess) in product(DECISIONS, models.items()):
        flags, margins, plain = [], [], []
        for rows in words:
            cells = audited(counts := population(rows.assign(guess=guess(rows))), decisions, rng)
            flags.append(covered(cells, counts))
            margins.append(cells.margin)
            plain.append(plain_size(rows, cells.margin, rng))
        least = min(word.mean() for word in flags if len(word))
        yield (
            f"{decisions} decisions, {model}: {np.concatenate(flags).mean():.1%} covered, at least "
            f"{least:.1%} for any word; margin {100 * np.mean(margins):.1f} points, for which a "
            f"plain sample needs {np.mean(plain):.0f} ({min(plain)} to {max(plain)})"
        )


def _another(truth: pd.Series) -> dict[int, int]:
    senses = sorted(set(truth))
    return dict(zip(senses, np.roll(senses, 1), strict=True))


def _with_guesses(uses: pd.DataFrame) -> pd.DataFrame:
    """Each of the model's senses is named after its commonest true one, as a user would name it."""
    guess = uses.groupby("sense")["truth"].transform(lambda truths: truths.mode()[0])
    return uses.assign(guess=guess.fillna(OTHER_SENSE).astype(int)).reset_index(drop=True)


def rated(folder: Path) -> Iterator[str]:
    """The gold senses that have a twentieth of the uses are named."""
    run, words = sensedrift.load(folder), []
    for target in run.targets:
        uses = run.uses(target).assign(gold=run.gold(target)["gold_sense"]).dropna(subset="gold")
        shares = uses["gold"].value_counts(normalize=True)
        truth = uses["gold"].map({gold: n for n, gold in enumerate(shares.index[shares >= 0.05])})
        words.append(_with_guesses(uses.assign(truth=truth.fillna(OTHER_SENSE).astype(int))))
    yield from measured(words)


def planted(folder: Path) -> Iterator[str]:
    """The planted sense is named. At last, an audit's own answers correct the senses."""
    texts, hosts = with_new_senses(np.random.default_rng(1))
    with state_of_the_union() as (_, parts):
        every = every_use(parts, [Target(name=host) for host in hosts], Language("en"))
        real = {use.id for _, use in every}
    folder.mkdir(parents=True, exist_ok=True)
    for table in folder.glob("config.*.tsv"):
        table.unlink()
    texts.to_csv(folder / "texts.csv", index=False)
    config = {"data": {"format": "table", "path": "texts.csv"}, "periods": PERIODS}
    config |= {"targets": hosts, "occurrences": "all"}
    (folder / "config.yaml").write_text(json.dumps(config))
    study = sensedrift.open(folder)
    every = (study.word(host).occurrences for host in hosts)
    words = [
        _with_guesses(uses.assign(truth=-uses["use_id"].isin(real).astype(int))) for uses in every
    ]
    yield from measured(words)
    flags = np.concatenate(
        [taught(study, host, rows) for host, rows in zip(hosts, words, strict=True)]
    )
    yield f"after the 50 audited uses were also labelled: {flags.sum()} of {len(flags)} covered"


def taught(study: Study, host: str, rows: pd.DataFrame) -> np.ndarray:
    """Audit through the study's own table, and then correct its senses by the same uses."""
    items, names = items_of(study.word(host).blocks), {0: "new", OTHER_SENSE: "other"}
    strata, sizes = cells_of(rows, rows["period"], list(PERIODS), [0])
    drawn = next_draws(items, strata, weights_of(sizes), np.zeros(len(rows), bool), 50)
    answers = rows["truth"][drawn].map(names)
    table = pd.DataFrame(
        {"target": host, "item": items[drawn], "sense": answers, "annotator": "gold"}
    )
    study.label(host, dict(zip(rows["use_id"][drawn], answers, strict=True)))
    file = study.config.with_suffix(".judgments.tsv")
    table.to_csv(file, sep="\t", index=False, mode="a", header=not file.exists())
    word = study.word(host)
    audit = Audit.of(word.census, word.file("audited", Audited))
    return covered(audit.by_period, population(rows))[::2] if audit.senses else np.zeros(0, bool)


def main(part: str, folder: str) -> None:
    for line in {"rated": rated, "planted": planted}[part](Path(folder)):
        print(f"{part}, {line}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
