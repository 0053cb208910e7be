"""Fit the constants that people's judgments decide, and score each set with the others' constants.

FOLDER is where `sensedrift benchmark` has run. The sets with a binary gold count in full, and the
steady and changed words of the sets named `real_…` count half. Name some SETS to take only those,
such as the sets of one adapter. With several, the reliability plot is written to FOLDER.
Usage: fitting.py FOLDER MODEL [SET]...
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from scipy.stats import binomtest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, f1_score

import sensedrift
from sensedrift.change.evidence import Evidence
from sensedrift.change.measures import sense_counts
from sensedrift.change.moves import moved_senses
from sensedrift.change.outcomes import uses_for_no
from sensedrift.change.probability import Signs
from sensedrift.change.settings import LIKELY
from sensedrift.cli.benchmark.words import word_table
from sensedrift.evaluation.metrics import ari
from sensedrift.layout import PIPELINE, PLAN
from sensedrift.naming import safe_name
from sensedrift.report.charts import interval_chart
from sensedrift.senses.clustering import clusterings_table
from sensedrift.senses.documents import dealt_for_chance
from sensedrift.senses.phrases import in_phrases
from sensedrift.senses.refining import refined
from sensedrift.senses.unknown import Dating
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word

SCALES = [0.7, 0.85, 1.0, 1.15, 1.3]  # of the adapter's cut
LISTED = 0.5  # the weight of a model-labelled word
SETS = yaml.safe_load((PIPELINE / "resources/presets/benchmark.yaml").read_text("utf-8"))["sets"]


def words(study: Path, name: str) -> Iterator[dict[str, object]]:
    run, plan = sensedrift.load(study), Plan.read(study / PLAN)
    binary, q = (
        word_table(run, plan, "target")["binary"],
        run.table("ranking").set_index("target")["q"],
    )
    if is_listed := name.startswith("real_"):
        binary[:] = binary.index.isin(SETS[name]["changed"]).astype(float)
    for word in map(run.word, binary.dropna().index):
        sample, target = Evidence.of(word.sample, word.embedded), word.name.target
        late, documents = (
            sample.in_period(run.periods[-1]),
            dealt_for_chance(sample.uses, sample.text),
        )
        senses = word.clustered.labels("average")
        judged = ~np.isin(senses, [-1, *word.profile().set_aside])
        fewest = min(late[judged].sum(), (~late)[judged].sum())
        row = {
            "set": name,
            "listed": is_listed,
            "binary": binary[target],
            "q": q[target],
            "uses": fewest,
        }
        if fewest >= plan.config.change.min_uses:
            of_uses = sample.compared, sample.vectors, senses, late, documents
            row["signs"] = Signs.of(*(values[judged] for values in of_uses), sample.cut)
            row["moved"] = bool(
                moved_senses(sense_counts(senses[judged & ~late], senses[judged & late]))
            )
        yield (
            row | {"cut": sample.cut} | dict(aris(word, sample, Dating(1 * late, documents), plan))
        )


def aris(word: Word, sample: Evidence, dating: Dating, plan: Plan) -> Iterator[tuple[float, float]]:
    gold, vectors = (
        pd.Series([use.gold_sense for use in sample.uses]),
        (sample.vectors, sample.masked),
    )
    given = {"methods": ["average"], "target": word.name.target, "max_senses": 2, "seed": 0}
    ids, phrased = word.sample.column("use_id"), in_phrases(sample.uses, plan.config.language)
    for scale in SCALES if gold.count() > 1 else ():
        cut = scale * sample.cut
        table = clusterings_table(ids, sample.vectors, None, cut=cut, masked=sample.masked, **given)
        senses = (
            refined(table, vectors, phrased, dating, cut, 0)[0]["average"].fill_null(-1).to_numpy()
        )
        scored = gold.notna() & (senses >= 0)
        yield scale, ari(gold[scored], senses[scored])


def fitted(table: pd.DataFrame) -> tuple[float, float]:
    table = table.dropna(subset="signs")
    strengths, weights = (
        [[signs.strength] for signs in table["signs"]],
        np.where(table["listed"], LISTED, 1),
    )
    model = LogisticRegression(C=np.inf).fit(strengths, table["binary"], weights)
    return model.intercept_[0], model.coef_[0, 0]


def reliability(table: pd.DataFrame) -> str:
    """Chart the share of words that changed. The diamond is the probability that was given."""
    bins = table.groupby(pd.cut(table["probability"], np.linspace(0, 1, 6)), observed=True).agg(
        probability=("probability", "mean"), changed=("binary", "sum"), words=("binary", "size")
    )
    tests = [binomtest(int(row.changed), row.words) for row in bins.itertuples()]
    bins[["share", "low", "high"]] = [(test.statistic, *test.proportion_ci()) for test in tests]
    print(bins.round(2).to_string(index=False))
    names = {"share": "value", "low": "ci_low", "high": "ci_high", "probability": "published"}
    captions = [f"{row.words} words given {row.probability:.0%}" for row in bins.itertuples()]
    rows = bins.rename(columns=names).assign(caption=captions, model="", n=bins["words"])
    return interval_chart(rows, "Words that changed, by their probability", "Share that changed")


def verdicts(rows: pd.DataFrame) -> str:
    likely = rows["probability"] >= LIKELY
    yes = rows["binary"][likely & rows["moved"].eq(True) & (rows["q"] < 0.05)]
    no = rows["binary"][
        ~likely
        & rows["moved"].eq(False)
        & (rows["uses"] >= rows["probability"].fillna(1).map(uses_for_no))
    ]
    right = f"{yes.sum():.0f} of {len(yes)} yes and {len(no) - no.sum():.0f} of {len(no)} no"
    return f"F1 {f1_score(rows['binary'], likely):.2f}; among {len(rows)} words, {right} are right"


def check_each_set(table: pd.DataFrame, folder: str) -> None:
    table = table.assign(probability=np.nan)
    for name, rows in table.groupby("set"):
        log_odds, signs = fitted(table.drop(rows.index)), rows["signs"].dropna()
        table.loc[signs.index, "probability"] = [of_word.probability(log_odds) for of_word in signs]
        print(f"{name}: {verdicts(table.loc[rows.index])}")
    rated = table[~table["listed"]]
    print(f"All with people's judgments: {verdicts(rated)}")
    print(f"Of those, with 50 uses a period: {verdicts(rated[rated['uses'] >= 50])}")
    rated = rated.dropna(subset="probability")
    constant = np.full(len(rated), rated["binary"].mean())
    ours, flat = (brier_score_loss(rated["binary"], p) for p in (rated["probability"], constant))
    print(f"Brier score {ours:.3f} on {len(rated)} words; a constant gets {flat:.3f}")
    Path(folder, "reliability.svg").write_text(reliability(rated), "utf-8")


def main(folder: str, model: str, *sets: str) -> None:
    studies = sorted(Path(folder).glob(f"benchmark/*/{safe_name(model)}"))
    named = {study.parent.name.rsplit("-", 1)[0]: study for study in studies}
    table = pd.DataFrame(row for name in sets or named for row in words(named[name], name))
    if table.loc[~table["listed"], "set"].nunique() > 1:
        check_each_set(table, folder)
    for cut, rows in table.groupby("cut"):
        by_set = rows.groupby("set")[SCALES].mean().dropna()
        for name, row in by_set.iterrows() if len(by_set) > 1 else ():
            scale = by_set.drop(name).mean().idxmax()
            print(f"{name}: ARI {row[scale]:.2f}, at the others' best cut of {scale} times ours")
        print(f"cut: {by_set.mean().idxmax() * cut:.2f}  # in place of {cut:.2f}")
    print("log_odds: [{:.2f}, {:.2f}]  # with the present cut".format(*fitted(table)))


if __name__ == "__main__":
    main(*sys.argv[1:])
