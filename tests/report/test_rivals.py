"""A word that takes over from another is found, by the documents."""

import random

import numpy as np
import pandas as pd
import pytest
from browsing import audit
from projects import SVD, documents, small_project, write_csv

from sensedrift.change.rivals import rival_tests
from sensedrift.config.schema import Config
from sensedrift.errors import InputError

PAIR = [("a", "b")]


def rows_of(counts):
    """From each document's uses. The first half of the documents is early."""
    units = np.repeat(np.arange(len(counts)), counts)
    return pd.DataFrame({"unit": units, "period": np.where(units < len(counts) / 2, "a", "b")})


def test_documents_with_habits_give_no_false_replacement_and_one_book_none():
    rng, found = np.random.default_rng(0), []
    for _ in range(100):
        new = rng.binomial(40, rng.beta(1, 1, 24))
        found.append(
            rival_tests({"old": rows_of(40 - new), "new": rows_of(new)}, PAIR, 0)["q"].min() < 0.05
        )
    assert sum(found) <= 9
    book = rival_tests({"old": rows_of([5] * 20), "new": rows_of([1] * 19 + [500])}, PAIR, 0)
    assert book["share_b"][1] > 0.9 and book["q"].min() > 0.2
    few = rival_tests({"old": rows_of([9] * 6), "new": rows_of([0, 0, 0, 9, 9, 9])}, PAIR, 0)
    assert few["q"].isna().all() and set(few["note"]) == {"too few documents"}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """*Stream* takes over from *river*."""
    folder, rng = tmp_path_factory.mktemp("rivals"), random.Random(0)
    rivals = {
        "flow": ["river", "Stream"],
        "steady": ["teacher", "tree"],
        "lost": {"tree": "oak", "river": "all"},
    }
    project = small_project(folder, models={"svd": SVD}, planted=[], gold={}, rivals=rivals)
    project.set("targets", ["river", "stream", "teacher", "tree"])
    rows = documents()
    for row in rows:
        if rng.random() < (0.9 if row["year"] > 1900 else 0.1):
            row["text"] = row["text"].replace("river", "stream")
    write_csv(folder / "texts.csv", rows)
    return project.run()


def test_a_planted_replacement_is_in_the_tables_the_overview_and_the_figures(project):
    texts = pd.read_csv(project.folder / "texts.csv")
    uses = texts["text"].str.count("stream").groupby(texts["year"] > 1900).sum().tolist()
    table = project.table("rivals").query("rival == 'stream'")
    assert table["uses"].tolist() == uses and table["documents"].tolist() == [12, 12]
    assert table["share"].tolist() == pytest.approx([n / 24 for n in uses], 1e-5)
    assert table["per_million"].tolist() == pytest.approx(
        (1e6 * table["uses"] / table["tokens"]).tolist(), 1e-5
    )
    least = project.table("rival_tests").groupby("comparison")["q"].min()
    assert least["flow"] < 0.01 and least["steady"] == 1
    page = (index := project.folder / "results/report/index.html").read_text("utf-8")
    assert f"stream has {uses[0] / 24:.0%} in early and {uses[1] / 24:.0%} in late" in page
    assert "differ no more between the periods than chance explains" in page
    audit(index)
    assert not project.call(
        program=("sensedrift", "figures", "Flow", "--bins", "period")
    ).returncode
    drawn = pd.read_csv(project.folder / "figures/flow_rivals_shares.tsv", sep="\t")
    assert drawn.query("sense == 'stream'")["uses"].tolist() == uses


def test_a_comparison_that_lacks_a_sense_is_left_out_whole(project):
    assert 'The comparison "lost" is left out. "tree" has no sense "oak"' in project.output
    assert "for “lost”" not in (project.folder / "results/report/index.html").read_text("utf-8")
    assert "lost" not in set(project.table("rivals")["comparison"])


def test_a_rival_must_be_a_target(project, tmp_path):
    with pytest.raises(InputError, match='"brook" must be a target'):
        project.copy(tmp_path / "p", rivals={"flow": ["river", "brook"]}).plan()


@pytest.mark.parametrize(
    "typed", [["a", {"b": "x"}], {"a": None, "b": ["x"]}, {"a": "ALL", "b": "x"}]
)
def test_rivals_are_read_as_people_type_them(typed):
    assert Config(data={"format": "sotu"}, rivals={"c": typed}).rivals == {
        "c": {"a": [], "b": ["x"]}
    }
