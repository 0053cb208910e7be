"""Fit the constants that people's judgments decide, and score each set with the others' constants.

FOLDER is where `sensedrift benchmark` has run, on sets that share an adapter. With several, the
reliability plot is written there.
Usage: fitting.py FOLDER MODEL
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import logit
from scipy.stats import binomtest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, f1_score

import sensedrift
from sensedrift.change.documents import dealt_for_chance
from sensedrift.change.probability import LIKELY
from sensedrift.cli.benchmark.words import word_table
from sensedrift.evaluation.metrics import ari
from sensedrift.layout import PLAN
from sensedrift.models.vectors import UseVectors, present
from sensedrift.naming import safe_name
from sensedrift.report.charts import interval_chart
from sensedrift.report.events import evidence
from sensedrift.senses.clustering import clusterings_table
from sensedrift.senses.unknown import Dating
from sensedrift.study.planning.plan import Plan
from sensedrift.uses.tables import Uses

SCALES = [0.7, 0.85, 1.0, 1.15, 1.3]  # of the adapter's cut
CHANGED = 1 / 3  # of a user's words. The sets' words were picked for change, and more of them did.


def words(study: Path) -> Iterator[dict[str, object]]:
    run, plan = sensedrift.load(study), Plan.read(study / PLAN)
    binary = word_table(run, plan, "target")["binary"] if run.targets else {}
    q = run.table("ranking").set_index("target")["q"]
    for word in run.targets if plan.golds else ():
        (file,) = run.results.glob(f"work/vectors/*/*/{safe_name(word)}.parquet")
        stored, uses = (
            UseVectors(file),
            Uses(run.results / "work/uses" / file.parent.name / file.name),
        )
        own, masked, found = stored.read(), stored.masked(), uses.read()
        has, gold = present(own), run.gold(word)["gold_sense"]
        late = np.array([use.period == run.periods[-1] for use in found])
        dating = Dating(late.astype(int), dealt_for_chance(found, uses.header))
        row = {"set": study.parent.name.rsplit("-")[0], "binary": binary[word], "q": q[word]}
        for scale in SCALES:
            given = {"methods": ["average"], "target": word, "max_senses": 2, "seed": 0}
            cut = scale * stored.header.cut
            table = clusterings_table(
                uses.column("use_id"), own, None, cut=cut, masked=masked, **given
            )
            table, _ = with_unknown(table, own, masked, dating, cut, 0)
            senses = table["average"].fill_null(-1).to_numpy()
            if (scored := has & gold.notna()).sum() > 1:
                row[scale] = ari(gold[scored], senses[scored])
        compared = run.vectors(word, compared=True)[has]
        dealt = late[has], dating.documents[has]
        row["cut"] = stored.header.cut
        yield row | {"evidence": evidence(compared, own[has], *dealt, stored.header.cut)}


def fitted(table: pd.DataFrame) -> LogisticRegression:
    model = LogisticRegression(C=np.inf).fit(table[["evidence"]], table["binary"])
    model.intercept_ += logit(CHANGED) - logit(table["binary"].mean())
    return model


def reliability(table: pd.DataFrame) -> str:
    """Chart the share of words that changed. The diamond is the probability that was given."""
    bins = table.groupby(pd.cut(table["probability"], 5), observed=True).agg(
        probability=("probability", "mean"), changed=("binary", "sum"), words=("binary", "size")
    )
    tests = [binomtest(int(row.changed), row.words) for row in bins.itertuples()]
    bins[["share", "low", "high"]] = [(test.statistic, *test.proportion_ci()) for test in tests]
    print(bins.round(2).to_string(index=False))
    names = {"share": "value", "low": "ci_low", "high": "ci_high", "probability": "published"}
    captions = [f"{row.words} words given {row.probability:.0%}" for row in bins.itertuples()]
    rows = bins.rename(columns=names).assign(caption=captions, model="", n=bins["words"])
    return interval_chart(rows, "Words that changed, by their probability", "Share that changed")


def check_each_set(table: pd.DataFrame, aris: pd.DataFrame, folder: str) -> None:
    for name, own in aris.iterrows():
        scale = aris.drop(name).mean().idxmax()
        print(f"{name}: ARI {own[scale]:.2f}, at the others' best cut of {scale} times ours")

    table = table.assign(probability=np.nan)
    for name, own in table.groupby("set"):
        chances = fitted(table.drop(own.index)).predict_proba(own[["evidence"]])[:, 1]
        table.loc[own.index, "probability"] = chances
        likely = chances >= LIKELY
        both, alone = (f1_score(own["binary"], c) for c in (likely & (own["q"] < 0.05), likely))
        print(f"{name}: F1 {both:.2f}, and {alone:.2f} without the test")
    constant = np.full(len(table), table["binary"].mean())
    ours, flat = (brier_score_loss(table["binary"], p) for p in (table["probability"], constant))
    print(f"Brier score {ours:.3f} on {len(table)} words; a constant gets {flat:.3f}")
    Path(folder, "reliability.svg").write_text(reliability(table), "utf-8")


def main(folder: str, model: str) -> None:
    studies = sorted(Path(folder).glob(f"benchmark/*/{safe_name(model)}"))
    table = pd.DataFrame(row for study in studies for row in words(study))
    aris, judged = table.groupby("set")[SCALES].mean().dropna(), table.dropna(subset="binary")
    cut, *others = set(judged["cut"])
    if others:
        sys.exit("These sets have different adapters. Run the benchmark on those of one.")
    if min(len(aris), judged["set"].nunique()) > 1:
        check_each_set(judged, aris, folder)
    scale = aris.mean().idxmax()
    final = fitted(judged.assign(evidence=judged["evidence"] - np.log(scale)))  # in the new cuts
    log_odds = f"[{final.intercept_[0]:.2f}, {final.coef_[0, 0]:.2f}]"
    print(f"On all sets:\ncut: {scale * cut:.2f}\nlog_odds: {log_odds}")


if __name__ == "__main__":
    main(*sys.argv[1:])
