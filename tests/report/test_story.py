"""The verdicts in words, the shares' intervals, and the methods paragraph."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from projects import SVD, small_project
from scipy.stats import binomtest

import sensedrift
from sensedrift.change.binary import ALONE
from sensedrift.change.confounds import confounds
from sensedrift.change.ranking import RANKING_COLUMNS
from sensedrift.change.shares import Share
from sensedrift.change.stored import SCORE_COLUMNS
from sensedrift.layout import PACKAGE
from sensedrift.marked import Marked
from sensedrift.report.prose import warning
from sensedrift.report.references import bibtex, references
from sensedrift.report.story import Story
from sensedrift.store.frames import typed
from sensedrift.text.records import Date, Origin, Use


def story(*rows):
    """Of a study from before events, whose verdicts are still told as they were made."""
    shared = {"target": "engine", "period_a": "a", "period_b": "b", "score": 0.5, "q": 0.01}
    table = typed([shared | row for row in rows], {c: SCORE_COLUMNS[c] for c in RANKING_COLUMNS})
    return Story(table, None, {"fdr": 0.05, "percentile": 90}, grouped=False)


def test_a_page_opens_with_the_comparison_that_ranks_the_word():
    rule = {"rule": "significant_and_probable", "probability": 0.2}
    told = story(rule | {"period_b": "d", "changed": 0}, rule | {"score": 0.4, "changed": 1})
    assert told.opening("engine", 2) == "“engine” changed, most clearly from a to b."
    assert told.headline() == "1 of 1 word changed."


@pytest.mark.parametrize(
    ("row", "why", "rule"),
    [
        ({"rule": "significant", "q": 0.3}, "chance could explain", "Many words pass"),
        (
            {"rule": "significant_and_probable", "probability": 0.2},
            "senses are probably",
            "more likely than not",
        ),
        ({"rule": "significant_and_unusual"}, "no more than ordinary", "90% of ordinary words"),
        ({"rule": "above_target_mean"}, "does not stand out", "does not use q"),
        ({"rule": "above_random_mean+3sd"}, "does not stand out", "well above the mean of random"),
        ({"rule": "sense_gained_or_lost"}, "the same senses", "whatever its score and its q"),
    ],
)
def test_each_rule_is_told_with_why_a_word_did_not_pass_it(row, why, rule):
    told = story(row | {"changed": 0})
    assert why in told.opening("engine", 1)
    assert rule in told.rule


def test_a_lone_undecided_word_is_told_why_and_what_to_do():
    told = story({"note": ALONE})
    assert (told.headline(), told.rule) == ("The word is undecided.", "")
    assert ALONE in told.opening("engine", 1)
    assert "Name more words" in told.caveat()


@given(st.lists(st.booleans(), min_size=1, max_size=60), st.integers(1, 5))
def test_a_shares_interval_is_wilsons_for_its_documents(has, copies):
    expected = binomtest(sum(has), len(has)).proportion_ci(method="wilson")
    found = Share.of(np.repeat(has, copies), np.repeat(range(len(has)), copies))
    assert (found.low, found.high) == pytest.approx(tuple(expected), abs=1e-6)


def test_warnings_keep_the_capitals_of_names():
    def uses(period, left, author):
        marked, origin = Marked.join(f"the {left} ", "people", ""), f'{{"author": "{author}"}}'
        return [
            Use(str(n), Origin(str(n), Date(period=period), origin), marked, marked)
            for n in range(30)
        ]

    sample = {"a": uses("a", "free", "Polk"), "b": uses("b", "American", "Bush")}
    said = " ".join(map(warning, confounds(sample, "en", {})))
    assert "mix of author: Bush has" in said
    assert "“American people”" in said


def test_every_figure_in_the_methods_is_the_tables(tmp_path):
    periods = {"a": [1850, 1855], "b": [1856, 1899], "c": [1950, 2020]}
    settings = {"periods": periods, "planted": [], "gold": {}, "uses_per_period": 9}
    project = small_project(tmp_path, **settings, models={"svd": SVD}, seed=7)
    project.config["clustering"] = {"method": "average", "cut": 0.4}
    project.config["targets"][0] = {"name": "plant", "cut": 0.3}
    run = sensedrift.load(project.run().folder)
    page = (run.results / "report/index.html").read_text("utf-8")
    text, ranking = re.search(r"Methods</h2>\s*<p>(.*?)</p>", page)[1], run.table("ranking")
    condition = pd.read_parquet(next(run.results.glob("work/condition/*.parquet")))
    for (name, (first, last)), documents, tokens in zip(
        periods.items(), (6, 6, 12), condition["tokens"], strict=True
    ):
        assert f"{name} ({first}–{last}, {documents} documents, {tokens:,} tokens)" in text
    assert f"({ranking['target'].nunique()} in all), up to {ranking['n_a'].max()} uses" in text
    assert "allowed for 4 words. A word&#39;s tests (12 in all)" in text
    assert ranking["p"].count() == 12
    assert f"simplemma {run.record['versions']['simplemma']}" in text
    for said in (
        "seed was 7.",
        "distance of 0.4.",
        "plant (cut: 0.3)",
        "by its highest score",
        "below 0.05.",
    ):
        assert said in text
    assert "@article{benjamini1995," in (run.results / "report/references.bib").read_text("utf-8")
    assert "Spearman's correlation between the rankings" not in page  # There is one model.
    assert "too few random_words" in project.output


def test_every_work_that_a_methods_paragraph_can_cite_has_a_reference():
    files = ["report/methods.py", "config/clusterings.py", "config/kinds/*.py"]
    source = "".join(file.read_text("utf-8") for name in files for file in PACKAGE.glob(name))
    cited = set(re.findall(r'(?:\(|; |: ")([A-Z][\w. ]+ \d{4})(?=[);"])', source))
    entries = re.findall(r"(?m)^@\w+\{([a-z]+\d{4}),$", bibtex(" ".join(cited), "1"))
    assert len(references(" ".join(cited))) == len(set(entries)) == len(cited) > 12
