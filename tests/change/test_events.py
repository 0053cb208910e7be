"""A word's verdict, kind, date, headline and chart all come from its events."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import permutation_test
from stories import told, uses_of

from sensedrift.change.moves import moved_senses
from sensedrift.change.settings import LIKELY
from sensedrift.change.shares import rise_interval
from sensedrift.change.significance import shares_p
from sensedrift.change.timing import likeliest_step
from sensedrift.marked import Marked
from sensedrift.report.events import timing
from sensedrift.senses.phrases import in_phrases, set_aside

COUNTS = st.lists(st.sampled_from([0, 0, 1, 6, 15, 40]), min_size=3, max_size=3)


@settings(max_examples=40)
@given(st.lists(COUNTS, min_size=2, max_size=4), st.sampled_from([0.05, 0.3, 1]), st.booleans())
def test_verdict_kind_date_headline_and_chart_agree(counts, apart, grouped):
    counts[0][0], counts[-1][1] = max(counts[0][0], 5), max(counts[-1][1], 5)
    word = told(dict(zip("abcd", counts, strict=False)), apart=apart, grouped=grouped)
    for row in word.story.ranking.fillna({"changed": 0, "kind": ""}).itertuples():
        events = word.events.query("period_a == @row.period_a and period_b == @row.period_b")
        assert row.changed == (len(events) > 0)
        assert set(filter(None, row.kind.split(", "))) == set(events["kind"])
        assert not row.changed or (row.probability >= LIKELY and (events["q"] < 0.05).all())
    assert (word.story.ranking.query("changed == 0")["probability"] < LIKELY).all()

    framed = set(map(int, re.findall(r'data-event="(\d+)"', word.page)))
    assert framed == set(word.events["sense"])
    events = word.story.events_of("white")
    dated, opening = timing(events), word.story.opening("white", len(word.story.ranking))
    assert opening in html.unescape(word.page)
    assert bool(events) == opening.startswith(("“white” changed", "“white” differs"))
    assert bool(dated) == (bool(events) and not grouped)
    for event in events[:1]:
        assert event["kind"] in word.story.kind("white") and word.said in opening
        assert (
            grouped
            or f"from {dated['period_b']} on" in opening
            or opening.endswith(f"in {dated['period_b']}.")
        )
        for side in "ab":
            period, uses, n = (event[f"{key}_{side}"] for key in ("period", "uses", "n"))
            assert (uses, n) == (
                counts["abcd".index(period)][event["sense"]],
                sum(counts["abcd".index(period)]),
            )
            assert (
                f"{uses / n:.0%}" in word.said and f"in {period}: {uses} of {n} uses" in word.page
            )


@pytest.mark.parametrize(
    ("early", "late", "kinds"),
    [
        ([58, 2], [29, 31], {1: "new sense"}),
        ([30, 20], [50, 0], {1: "lost sense"}),
        ([48, 2], [3, 47], {0: "lost sense", 1: "new sense"}),
        ([45, 15], [12, 48], {0: "shift in shares", 1: "shift in shares"}),
        ([30, 30, 0], [15, 15, 30], {2: "new sense"}),
        ([40, 10], [32, 18], {}),
        ([50, 0], [46, 4], {}),
    ],
)
def test_which_senses_moved(early, late, kinds):
    assert moved_senses(np.array([early, late])) == kinds


def test_the_users_limits_say_what_is_absent():
    assert moved_senses(np.array([[58, 2], [29, 31]]), (0, 5))[1] == "shift in shares"
    assert moved_senses(np.array([[18, 2], [45, 5]]), (2, 5)) == {}


@pytest.mark.parametrize(
    ("counts", "apart", "changed", "said"),
    [
        ({"a": [45, 15], "b": [12, 48]}, 1, 1, "rose from 25% in a to 80% in b"),
        ({"a": [60, 0], "b": [60, 0], "c": [46, 14], "d": [28, 32]}, 1, 1, "0% to 53%, from c on"),
        ({"a": [30, 30], "b": [28, 32]}, 1, 0, "no sense came, went or moved"),
        ({"a": [45, 15], "b": [12, 48]}, 0.05, None, "may be only a topic"),
        ({"a": [16, 6], "b": [10, 12]}, 1, None, "more documents would settle it"),
        ({"a": [5, 0], "b": [8, 0]}, 1, None, "5 in a and 8 in b; 20 in each would settle it"),
    ],
)
def test_yes_no_and_what_would_settle_it(counts, apart, changed, said):
    word = told(counts, apart=apart)
    assert (None if pd.isna(word.row["changed"]) else word.row["changed"]) == changed
    assert said in word.said


def test_a_sense_of_a_few_books_is_not_confirmed():
    counts = {"a": [60, 0], "b": [40, 20]}
    assert told(counts).row["changed"] == 1
    assert "chance is not ruled out" in told(counts, per_document=10).said


def test_the_users_senses_need_only_their_own_test():
    counts = {"a": [17, 23], "b": [27, 8]}
    assert pd.isna(told(counts, apart=0).row["changed"])  # The model sees no difference.
    word = told(counts, apart=0, names=["cheap", "fair"])
    assert (word.row["changed"], word.row["rule"]) == (1, "significant_in_your_senses")
    assert word.row["p"] < 0.01 and pd.isna(word.row["probability"])
    assert set(word.events["source"]) == {"user"} and "among your senses" in word.story.rule
    assert told({"a": [50, 50], "b": [48, 52]}, names=["cheap", "fair"]).row["changed"] == 0
    assert "is not ruled out" in told({"a": [12, 8], "b": [8, 12]}, names=["cheap", "fair"]).said


def test_a_users_only_sense_is_a_no():
    assert told({"a": [40], "b": [40]}, names=["one"], per_document=8).row["changed"] == 0


def test_a_sense_that_comes_back_was_not_lost():
    word = told({"a": [20, 30], "b": [50, 0], "c": [25, 25]})
    assert set(word.events["kind"]) == {"shift in shares"}
    assert not timing(word.story.events_of("white"))["lost"]


def test_naming_one_sense_keeps_the_other_events():
    counts = {"a": [40, 20, 0], "b": [0, 20, 40]}
    assert told(counts, names=["old", None, None]).events["sense"].tolist() == [2, 0]


def test_a_rise_and_fall_in_small_steps_is_no_no():
    word = told({p: [100 - n, n] for p, n in zip("abcde", (15, 35, 58, 35, 15), strict=True)})
    assert word.story.ranking["changed"].isna().all()
    assert "sense 0 has 42% in c and 85% in e, which are not compared" in word.said


def test_long_documents_that_turn_a_share_around_confirm_nothing():
    long = {("a", 0): 41, ("b", 1): 40}
    word = told({"a": [45, 15], "b": [20, 40]}, long=long)
    assert word.row["p"] == 1 and pd.isna(word.row["changed"])


def test_a_period_whose_uses_are_set_aside_dates_nothing_and_marks_no_artefact():
    word = told({"a": [30, 0, 0], "b": [0, 2, 30], "c": [2, 30, 0]}, wordings={2: "White House"})
    assert set(word.events["since"]) == {"c"}
    assert not word.story.ranking["kind"].str.contains("artefact").any()


@pytest.mark.parametrize("wording", ["White House", "white paper", "White of"])
def test_a_name_or_a_phrase_is_set_aside_unless_the_user_names_it(wording):
    counts, wordings = {"a": [50, 0], "b": [25, 25]}, {1: wording}
    word = told(counts, wordings=wordings)
    assert word.word.senses[1]["set_aside"] == wording.removesuffix(" of")
    assert word.row["changed"] == 0 and word.row["kind"].startswith("likely artefact")
    assert "in b: 25 of 25 uses" in word.page and "judged without them" in word.page
    mine = told(counts, wordings=wordings, names=[None, "mine"])
    assert (mine.row["changed"], mine.row["kind"]) == (1, "new sense")


def test_a_small_sense_that_is_one_phrase_is_set_aside_but_not_for_an_article():
    uses, senses = uses_of({"a": [50, 0], "b": [42, 8]}, {1: "white collar"})
    assert set_aside(uses, senses, "en") == {1: "white collar"}
    form, lemma = Marked("mit unserem Zug", 12, 15), Marked("mit unser Zug", 10, 13)
    uses = [use._replace(token=form, lemma=lemma) for use in uses[-8:]]
    uses = [use._replace(token=Marked("Zug", 0, 3)) for use in uses * 2] + uses
    assert set_aside(uses, np.repeat([0, 1], [16, 8]), "de") == {}


def test_a_sense_is_as_much_a_meaning_in_each_of_its_steps():
    word = told({"a": [100, 0], "b": [88, 12], "c": [30, 70]}, apart=0.35)
    assert word.story.ranking["changed"].tolist() == [1, 1, 1]
    assert word.story.ranking["probability"].nunique() == 1


def test_a_real_event_beside_a_name_is_told_without_it():
    word = told({"a": [50, 0, 0], "b": [20, 20, 20]}, wordings={1: "White House"})
    assert word.events[["sense", "uses_b", "n_b"]].to_numpy().tolist() == [[2, 20, 40]]
    assert word.row["kind"] == "new sense"


def test_a_name_takes_its_lower_case_uses_along_and_a_word_that_is_always_one_stays():
    wordings = {1: "White House", 2: "white house"}
    uses, senses = uses_of({"a": [50, 0, 0], "b": [40, 7, 3]}, wordings)
    assert in_phrases(uses, "en").tolist() == (senses > 0).tolist()
    assert not in_phrases(uses, "de").any()
    uses, senses = uses_of({"a": [20, 20], "b": [20, 20]}, dict.fromkeys([0, 1], "White of"))
    assert set_aside(uses, senses, "en") == {}


def test_the_order_of_groups_decides_nothing():
    counts = {"a": [40, 0], "b": [20, 20], "c": [39, 1]}
    ways = [told(dict(order), grouped=True) for order in (counts.items(), reversed(counts.items()))]
    changed = [
        {frozenset(pair) for pair in way.events[["period_a", "period_b"]].to_numpy()}
        for way in ways
    ]
    assert changed[0] == changed[1] == {frozenset("ab"), frozenset("bc")}
    assert all("has 50% in b, and " in way.said for way in ways)


@pytest.mark.parametrize("seed", range(5))
def test_the_shares_test_is_scipys_on_the_greatest_welch_statistic(seed):
    rng = np.random.default_rng(seed)
    counts = np.vstack([rng.poisson([1, 2, 3], (5, 3)), rng.poisson([4, 2, 1], (7, 3))]) + 1.0
    weights = counts.sum(axis=1, keepdims=True) ** 0.5
    shares = counts / weights**2

    def welch(*sides):
        means = [np.average(shares[rows], 0, weights[rows, 0]) for rows in sides]
        noise = sum(
            ((weights[rows] * (shares[rows] - mean)) ** 2).sum(0)
            / weights[rows].sum() ** 2
            / (1 - 1 / len(rows))
            for rows, mean in zip(sides, means, strict=True)
        )
        return (means[0] - means[1]) ** 2 / noise

    rows = np.arange(5), np.arange(5, 12)
    null = permutation_test(rows, lambda *sides: welch(*sides).max()).null_distribution
    expected = (null[:, None] >= welch(*rows) - 1e-9).mean(axis=0)
    assert shares_p(counts[:5], counts[5:], rng, 1)[::2] == pytest.approx(expected[::2])


def test_the_interval_is_that_of_newcombes_first_example():
    sides = ((np.arange(n) < k, np.arange(n)) for k, n in ((48, 80), (56, 70)))
    assert rise_interval(*sides) == pytest.approx((0.0524, 0.3339), abs=1e-4)


@given(st.integers(0, 999), st.integers(1, 5), st.booleans())
def test_a_step_is_dated_whatever_the_periods_sizes(seed, step, rising):
    rng = np.random.default_rng(seed)
    levels = (0.7 if (n >= step) == rising else 0.1 for n in range(6))
    shares = [rng.normal(level, 0.1, rng.integers(3, 30)) for level in levels]
    last_before, support = likeliest_step(shares, 0.4, rising, rng)
    assert last_before == step - 1 and support > 0.9
