"""A sense for every occurrence, its counts and its first uses."""

import numpy as np
import pandas as pd
import pytest
from projects import SVD, documents, small_project, write_csv, write_wug

import sensedrift
from sensedrift.errors import InputError
from sensedrift.senses.assigning import Assigner
from sensedrift.senses.counting import ROWS, candidates, tallies
from sensedrift.senses.stored import Tally
from sensedrift.text.language.tokens import tokenize
from sensedrift.uses.occurrences import BLOCK

COUNTED = {"models": {"svd": SVD}, "gold": {}, "occurrences": {"model": "svd"}}


def test_every_occurrence_is_counted_by_year_and_the_tests_stay_on_the_sample(tmp_path):
    project = small_project(tmp_path, **COUNTED | {"targets": ["plant", "zebra"]})
    rows = [row | {"text": row["text"] * 45} for row in documents()]
    rows.append({"year": 1920, "text": "The coal engine plant, steel and wage.", "genre": ""})
    write_csv(
        tmp_path / "texts.csv", [row | {"text": row["text"].replace(".T", ". T")} for row in rows]
    )
    run = sensedrift.load(project.run().folder)
    every, sample = run.occurrences("plant"), run.uses("plant")
    assert len(every) == 24 * 90 + 1 > BLOCK
    assert every["use_id"].is_unique
    assert every.set_index("use_id")["sense"][sample["use_id"]].tolist() == sample["sense"].tolist()
    assert every["sampled"].sum() == len(sample)
    assert every["confidence"].between(0, 1, "neither").all()
    (works,) = every.loc[every["year"] > 1900, "sense"].unique()
    assert works not in every.loc[every["year"] < 1900, "sense"].tolist()

    near = run.table("collocates").query("target == 'plant' and period.isna()")
    assert near["uses"].min() > len(sample)  # They are those of all occurrences.

    table = run.table("frequencies").query("target == 'plant'").set_index(["sense", "year"])
    assert (
        table["uses"][table["uses"] > 0].to_dict()
        == every.groupby(["sense", "year"]).size().to_dict()
    )
    tokens = len(tokenize(rows[-1]["text"]))
    assert table.loc[works, 1920][["uses", "tokens"]].tolist() == [1, tokens]
    assert table.loc[works, 1920]["per_million"] == pytest.approx(1e6 / tokens, 1e-5)
    found = run.table("attestations").query("target == 'plant' and sense == @works")
    assert (found.dropna(subset="assigned_sense")["confidence"] < 0.5).all()
    found = found[found["assigned_sense"].isna()]
    assert found.groupby("kind")["year"].first().to_dict() == {"first": 1920, "last": 2001}
    assert found["text"].iloc[0] == rows[-1]["text"]
    assert run.occurrences("zebra").empty
    assert (
        run.occurrences("river (planted: 50% teacher)")["use_id"].str.endswith("planted").sum()
        == 10
    )

    project.call(program=["sensedrift", "export", "plant", "-o", "all.csv"])
    assert sorted(pd.read_csv(tmp_path / "all.csv")["use_id"]) == sorted(every["use_id"])
    scores = project.tables["scores.tsv"]
    del project.config["occurrences"]
    assert project.run().tables["scores.tsv"] == scores
    assert "frequencies.tsv" not in project.tables
    with pytest.raises(InputError, match="occurrences: all"):
        sensedrift.load(tmp_path).occurrences("plant")


def test_ready_made_uses_are_counted_by_the_small_model_and_have_no_rates(tmp_path):
    data = {"format": "wug", "path": "graphs"}
    project = small_project(
        tmp_path, models={"svd": SVD}, data=data, periods={}, planted=[], gold={}
    )
    project.config |= {"targets": ["plant_nn"], "uses_per_period": 6, "occurrences": "All"}
    write_wug(tmp_path / "graphs")
    table = project.run().table("frequencies")
    assert table.groupby("year")["uses"].sum().to_dict() == {1850: 8, 1990: 8}
    assert table["per_million"].isna().all()
    assert "(occurrences)" in project.record["revisions"]
    project.set("uses_per_period", "all")
    assert len(project.run().table("senses")) == 16


def test_all_uses_of_a_corpus_are_refused_with_what_to_set(tmp_path):
    with pytest.raises(InputError, match='set "occurrences: all"'):
        small_project(tmp_path, uses_per_period="all").plan()


def test_a_use_like_no_known_one_has_little_confidence():
    rng = np.random.default_rng(0)
    for senses in (np.arange(60) % 2, np.zeros(60, int)):
        assign = Assigner(np.eye(8)[senses] + rng.normal(0, 0.1, (60, 8)), None, senses)
        new = np.vstack([np.eye(8)[[0, 0, 7]], np.full(8, np.nan)])
        found, confidence, *_ = assign(new, None, [None, senses[1], None, None])
        assert found[[0, 1, 3]].tolist() == [0, senses[1], -1]
        assert confidence[2] < 0.5 < 0.9 < confidence[0]


def test_a_sure_first_use_is_a_candidate_behind_any_number_of_doubtful_ones():
    years, confidence = np.arange(1800, 1900), np.where(np.arange(100) < 50, 0.55, 0.99)
    rows = pd.DataFrame({"guess": 0, "year": years, "last_year": years, "sense": 0})
    rows = rows.assign(confidence=confidence).astype(ROWS.dtypes)
    assert {0, 50} <= set(candidates(rows, 0, confidence, "first"))
    assert candidates(rows, 0, confidence, "last")[0] == 99


def test_a_doubtful_use_of_another_sense_is_a_candidate_until_it_is_decided():
    years, chances = np.arange(1800.0, 1900), np.where(np.arange(100) < 50, 0.001, 0.95)
    chances[20] = 0.3
    rows = pd.DataFrame({"year": years, "sense": 1 * (chances > 0.5), "confidence": 0.7})
    assert {20, 50} <= set(candidates(rows, 1, chances, "first"))
    rows.loc[20, "confidence"] = 1
    assert 20 not in candidates(rows, 1, chances, "first")
    rows.loc[20, "sense"] = 1
    assert (
        candidates(rows, 1, chances, "first")[-1]
        == max(candidates(rows, 1, chances, "first"))
        == 20
    )


def test_undated_uses_are_tallied():
    rows = pd.DataFrame({"year": [np.nan], "sense": 0})
    assert tallies(rows) == [Tally(sense=0, year=None, uses=1)]
