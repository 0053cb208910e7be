"""What is shown of a sense: the parts that moved, and its collocates."""

import re

import numpy as np
import pytest
from projects import SVD, small_project
from scipy.stats import chi2_contingency

from sensedrift.marked import Marked
from sensedrift.senses.collocates import Collocates, log_likelihood
from sensedrift.senses.subsenses import Splitter
from sensedrift.text.records import Origin, Use


def parts(kinds, times, documents, seed=0, strata=None):
    rng = np.random.default_rng(seed)
    points = 2 + np.eye(8)[kinds] + rng.normal(0, 0.15, (len(kinds), 8))
    strata = np.zeros(len(kinds), int) if strata is None else strata
    return Splitter(points, times, documents, strata, rng).parts(np.zeros(len(kinds), int))


def test_the_part_that_moved_is_split_off_and_a_steady_one_is_not():
    times, kinds = np.repeat([0, 1, 2], 40), np.arange(120) % 2
    assert (parts(kinds, times, np.arange(120)) == -1).all()
    kinds[-30:] = 2
    assert (parts(kinds, times, np.arange(120)) == (kinds == 2)).all()


def test_one_book_or_one_genre_splits_nothing():
    times, kinds = np.repeat([0, 1], 60), np.arange(120) // 90
    assert (parts(kinds, times, np.arange(120) // 30) == -1).all()
    assert (parts(kinds, times, np.arange(120), strata=kinds) == -1).all()


def test_chance_seldom_splits_a_sense():
    rng, documents = np.random.default_rng(0), np.arange(120) // 4
    kinds = (rng.integers(4, size=30)[documents] for _ in range(100))
    assert (
        sum(parts(own, documents % 3, documents, n).max() > 0 for n, own in enumerate(kinds)) <= 4
    )


def test_a_words_own_cut_joins_its_senses_and_its_page_still_shows_the_change(tmp_path):
    project = small_project(
        tmp_path, models={"svd": SVD}, planted=[], clustering={"method": "average", "cut": 0.3}
    )
    before = project.run().table("sense_names").groupby("target").size()
    project.config["targets"][0] = {"name": "plant", "cut": 1.9}
    assert project.run().computed == dict.fromkeys(
        ["cluster", "assess", "describe", "score", "present"], 1
    )
    after = project.table("sense_names").groupby("target").size()
    assert (before["plant"], after["plant"]) == (2, 1)
    uses = project.table("senses").query("target == 'plant'")
    assert sorted(map(tuple, uses.groupby("period")["subsense"].unique())) == [("0a",), ("0b",)]
    assert sorted(project.table("subsenses")["share"]) == [0, 0, 1, 1]
    (page,) = (tmp_path / "results/report/words").glob("plant*")
    assert re.search(r'(?s)<details class="parts">.*Part 0b', page.read_text())
    assert "<title>0b" not in page.read_text()  # The chart shows the sense whole.

    uses[["target", "use_id"]].assign(sense="thing").to_csv(tmp_path / "own.csv", index=False)
    project.set("senses", "own.csv")
    assert len(project.run().table("subsenses")) == 4
    panels = re.findall(r"<title>([^<,]+), in late: (\d+) of 20", page.read_text())
    assert panels == [("thing", "20")]


def test_the_log_likelihood_is_the_g_test():
    expected = chi2_contingency([[8, 42], [4, 946]], False, "log-likelihood").statistic
    assert log_likelihood(np.array([8, 0]), 50, np.array([12, 90]), 1000)[0] == pytest.approx(
        expected
    )
    assert log_likelihood(np.array([1]), 50, np.array([90]), 1000) < 0


def test_a_words_only_sense_has_collocates_in_a_language_without_a_list_of_function_words():
    far = "und aaa bbb und ccc ddd"
    marked = (
        Marked.join(f"{far} . . . und hei ", "w", f" ei{'s' * n} . . . . {far}")
        for n in range(1, 9)
    )
    uses = [Use("", Origin(""), own, own) for own in marked]
    (collocates := Collocates("xx")).add(uses, [0] * 8)
    assert collocates.by_period(0, [])[0]["word"] == collocates.of(uses)[0]["word"] == "hei"
