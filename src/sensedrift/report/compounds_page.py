"""The page of the study of compounds."""

import pandas as pd

from sensedrift.evaluation.experiments.compounds import EXTERNAL, INTERNAL, METRICS, CompoundStudy
from sensedrift.report.rendering import render

_MOST_ROWS = 300


def render_compounds(study: CompoundStudy) -> str:
    relatives = study.relatives
    summary, correlations = study.summary(), study.correlations().query("best == 1")
    criteria = {}
    for criterion, rows in study.choices.groupby("criterion"):
        cells = [f"{v:.2f} (k = {k})" for v, k in zip(rows["value"], rows["k"], strict=True)]
        measures = study.measures.query("criterion == @criterion and best == 1")
        measures = measures[["target", *INTERNAL, *EXTERNAL, "note"]]
        criteria[criterion] = {
            "summary": summary[summary["metric"] == criterion].drop(columns="metric"),
            "cells": _wide(rows.assign(cell=cells), "setting", "model"),
            "best": rows.query("best == 1").iloc[0],
            "correlations": _correlations(correlations[correlations["criterion"] == criterion]),
            "measures": measures.dropna(axis=1, how="all").head(_MOST_ROWS),
        }
    baselines = study.grid.loc[study.grid["model"] == "baseline", ["setting", *METRICS]]
    attested = relatives[relatives["uses"] > 0].groupby("setting", sort=False)
    coverage = attested.agg(
        compounds=("target", "nunique"), words=("word", "nunique"), uses=("uses", "sum")
    )
    coverage = coverage.reindex(relatives["setting"].unique(), fill_value=0).reset_index()
    listed = relatives.assign(cell=relatives["word"] + " (" + relatives["uses"].astype("str") + ")")
    by_cell = listed.groupby(["target", "setting"], sort=False)["cell"]
    listed = by_cell.agg(lambda cells: ", ".join(cells.dropna()))
    return render(
        "compounds.html",
        count=len(study.clustered),
        unused=sorted(study.uses.keys() - study.clustered),
        empty=study.grid.dropna(subset="note")["setting"].unique().tolist(),
        criteria=criteria,
        baselines=baselines.dropna(axis=1, how="all").rename(columns={"setting": "baseline"}),
        coverage=coverage,
        relatives=_wide(listed.reset_index(), "target", "setting").head(_MOST_ROWS),
    )


def _correlations(rows: pd.DataFrame) -> pd.DataFrame:
    cells = [
        "" if pd.isna(rho) else f"{rho:.2f} (p = {p:.2g}, n = {n})"
        for rho, p, n in rows[["rho", "p", "n"]].itertuples(index=False)
    ]
    return _wide(rows.assign(cell=cells), "internal", "external")


def _wide(rows: pd.DataFrame, down: str, across: str) -> pd.DataFrame:
    wide = rows.pivot(index=down, columns=across, values="cell")
    return wide.loc[rows[down].unique(), rows[across].unique()].reset_index()
