"""Are the test and the ranking fair to few documents, and to few uses?

A study of some books is run once. Its books are then dealt into two periods at random, so that
nothing changes, and the stored vectors are tested and scored anew.
Usage: small_samples.py FOLDER BOOKS, where BOOKS is a folder of 18 or more dated German texts.
"""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

import sensedrift
from sensedrift.change.assessing import Assessment
from sensedrift.change.chance import scores_of
from sensedrift.change.evidence import Evidence
from sensedrift.change.settings import Permuting
from sensedrift.models.vectors import Vectors
from sensedrift.naming import safe_name
from sensedrift.senses.comparing import with_masked
from sensedrift.senses.documents import document_numbers
from sensedrift.store.folders import Name, Role
from sensedrift.text.records import Use

WORDS = """Haus Hand Auge Frau Mann Tag Zeit Wort Herz Kopf Kind Welt Blick Stimme Weg Nacht Gesicht
Freund Stunde Zimmer Vater Mutter Jahr Seite Mensch Gedanke halten ziehen stehen schwer""".split()  # noqa: SIM905
SEEDS = 40
PERIODS = ["a", "b"]

Word = tuple[list[Use], Vectors, Vectors]


def dealt(
    words: list[Word], books: int, most: int, seed: int
) -> Iterator[tuple[list[Use], Vectors]]:
    """Each word's uses in so many books a period, and at `most` so many of them."""
    rng = np.random.default_rng(seed)
    names = rng.permutation(sorted({use.origin.document for uses, *_ in words for use in uses}))
    sides = dict(zip(PERIODS, (names[:books], names[books : 2 * books]), strict=True))
    for uses, vectors, masked in words:
        documents = [use.origin.document for use in uses]
        rows = {
            int(row): period
            for period, own in sides.items()
            for row in rng.permutation(np.flatnonzero(np.isin(documents, own)))[:most]
        }
        kept = sorted(rows)
        yield [uses[r].in_period(rows[r]) for r in kept], with_masked(vectors[kept], masked[kept])


def false_alarms(words: list[Word], books: int) -> str:
    how = Permuting(periods=PERIODS, min_uses=5, seed=0, measure="prt", language="de")
    p = pd.Series(
        row.p
        for seed in range(SEEDS)
        for word in dealt(words, books, 100, seed)
        for row in Assessment(
            Evidence(Name("", Role.TARGET), *word), how.model_copy(update={"seed": seed}), 100
        ).rows()
    ).dropna()
    return f"{books} books a period, {len(p):,} tests: {np.mean(p < 0.05):.1%} have p < .05"


def ranks(words: list[Word]) -> pd.DataFrame:
    """The mean rank of each size, when each word is in one ranking with both. 1 is the top."""
    rows = [
        {"seed": seed, "uses": most}
        | scores_of(
            "samd", vectors, np.array([u.period == "b" for u in uses]), document_numbers(uses)
        )
        for seed in range(SEEDS)
        for most in (10, 100)
        for uses, vectors in dealt(words, 9, most, seed)
    ]
    table = pd.DataFrame(rows).set_index("uses")
    return table.groupby("seed")[["raw", "score"]].rank(ascending=False).groupby("uses").mean()


def main(folder: Path, books: Path) -> None:
    data = {"format": "text", "path": str(books.resolve()), "lines": "paragraphs"}
    config = {"data": data, "targets": WORDS, "uses_per_period": 200, "random_words": 0}
    folder.mkdir(exist_ok=True)
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    subprocess.run([Path(sys.executable).with_name("sensedrift"), "run"], cwd=folder, check=True)
    studied = map((run := sensedrift.load(folder)).word, sorted(run.targets, key=safe_name))
    words = [(word.sample.read(), word.embedded.read(), word.embedded.masked()) for word in studied]
    for count in (4, 6, 9):
        print(false_alarms(words, count))
    print(f"Mean ranks among {2 * len(words)}:\n{ranks(words).round(1)}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
