"""The test, the interval, q, the verdict and the warnings."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist
from scipy.stats import permutation_test, ttest_ind

from sensedrift.change.assessing import Assessment
from sensedrift.change.chance import scores_of, spread
from sensedrift.change.confounds import confounds, in_cell
from sensedrift.change.evidence import Evidence
from sensedrift.change.intervals import margin
from sensedrift.change.settings import Permuting, Rule
from sensedrift.change.significance import change_p, least_p, permutation_p
from sensedrift.change.stored import EVENT_COLUMNS, SCORE_COLUMNS, TESTED_COLUMNS
from sensedrift.change.verdicts import judge
from sensedrift.marked import Marked
from sensedrift.models.vectors import unit
from sensedrift.report.prose import warning
from sensedrift.senses.comparing import with_masked
from sensedrift.senses.documents import document_numbers
from sensedrift.store.folders import Name, Role
from sensedrift.store.frames import typed
from sensedrift.text.records import Date, Origin, Use

seeds = st.integers(0, 1000)


def use(number, period, document=None, word="plant", left="the ", right=None, **metadata):
    marked = Marked.join(left, word, f" {number}" if right is None else right)
    origin = Origin(document or f"{period}{number}", Date(period=period), json.dumps(metadata))
    return Use(f"{origin.document}#{number}", origin, marked, marked)


@pytest.mark.parametrize("seed", range(4))
def test_p_in_one_dimension_is_that_of_scipys_exact_test(seed):
    rng = np.random.default_rng(seed)
    early, late = rng.normal(size=5), rng.normal(1, 2, size=8)

    def welch(a, b, axis):
        return ttest_ind(a, b, equal_var=False, axis=axis).statistic ** 2

    exact = permutation_test((early, late), welch, alternative="greater").pvalue
    found = permutation_p(early[:, None], late[:, None], rng, 1000)
    assert found == pytest.approx(exact)


@pytest.mark.parametrize("tests", [10_000, 40_000])
def test_the_least_p_is_a_discovery_alone_among_thousands_and_equal_rows_have_none(tests):
    rng = np.random.default_rng(0)
    p = permutation_p(rng.normal(size=(30, 5)), rng.normal(3, size=(30, 5)), rng, tests)
    assert p * tests < 0.05
    assert permutation_p(np.ones((5, 3)), np.ones((5, 3)), rng, tests) == 1


def test_whole_documents_keep_the_false_alarms_that_single_uses_raise():
    """Documents have topics, and the word is rarer in the late ones. Its meaning is constant."""
    rng, alarms = np.random.default_rng(0), {True: [], False: []}
    sizes = {"a": [5] * 20, "b": [2] * 12}
    places = [(p, d) for p, own in sizes.items() for d, size in enumerate(own) for _ in range(size)]
    for _ in range(150):
        topics = {place: rng.normal(size=6) for place in dict.fromkeys(places)}
        vectors = np.array([2 + topics[place] + rng.normal(size=6) for place in places])
        for whole, found in alarms.items():
            uses = [use(n, p, f"d{d}" if whole else None) for n, (p, d) in enumerate(places)]
            late = np.array([period == "b" for period, _ in places])
            found.append(change_p(vectors, document_numbers(uses), late, rng) < 0.05)
    assert 0.01 < np.mean(alarms[True]) < 0.09
    assert np.mean(alarms[False]) > 0.2


@pytest.mark.parametrize("size", [100, 520])
def test_a_small_new_sense_is_found_amid_wide_variation(size):
    rng = np.random.default_rng(0)
    vectors, late = rng.normal(size=(2 * size, 40)), np.arange(2 * size) >= size
    vectors[-size // 5 :] = 0.5 * (rng.normal(size=40) + vectors[-size // 5 :])
    assert change_p(vectors, np.arange(2 * size), late, rng) < 0.01


@given(seeds, st.integers(2, 30))
def test_a_masked_vector_is_the_mean_of_its_neighbourhood_and_a_missing_one_stays_so(seed, n):
    own, masked = np.random.default_rng(seed).normal(size=(2, n + 1, 6))
    own[n] = masked[n] = np.nan
    nearest = cdist(masked[:n], masked[:n], "cosine").argsort()[:, : 1 + math.isqrt(n - 1)]
    expected = np.hstack([unit(own[:n]), unit(unit(masked)[nearest].mean(axis=1))]) / 2**0.5
    found = with_masked(own, masked)
    np.testing.assert_allclose(found[:n], expected, atol=1e-5)
    assert np.isnan(found[n]).all()


def test_equal_uses_give_no_false_alarm_by_their_order():
    rng, late = np.random.default_rng(0), np.arange(120) >= 60
    vectors = np.tile(np.eye(2), (60, 1))
    assert min(change_p(vectors, np.arange(120), late, rng) for _ in range(10)) > 0.05
    assert change_p(np.ones((120, 2)), np.arange(120), late, rng) == 1


@pytest.mark.parametrize("documents", [4, 6, 9])
def test_a_few_books_with_styles_of_their_own_give_no_false_alarms(documents):
    rng, alarms = np.random.default_rng(0), []
    books = np.repeat(np.arange(2 * documents), 10)
    uses = [use(n, "ab"[int(book >= documents)], f"book{book}") for n, book in enumerate(books)]
    for _ in range(120):
        vectors = 2 + rng.normal(size=(2 * documents, 6))[books] + rng.normal(size=(len(books), 6))
        alarms.append(change_p(vectors, document_numbers(uses), books >= documents, rng) < 0.05)
    assert np.mean(alarms) < 0.09


@pytest.mark.parametrize("sizes", [(4, 4), (4, 7), (9, 5)])
def test_the_least_p_is_what_periods_far_apart_get(sizes):
    rng = np.random.default_rng(0)
    early, late = rng.normal(size=(sizes[0], 3)), rng.normal(50, size=(sizes[1], 3))
    assert permutation_p(early, late, rng, 1) == pytest.approx(
        least_p(*(np.zeros(n, int) for n in sizes))
    )


def test_a_shuffled_sentence_is_a_document_however_often_it_has_the_word():
    uses = [use(n, p, "file", right=f" {n // 2}") for p in "ab" for n in range(4)]
    assert document_numbers(uses, ["a"]).tolist() == [0, 0, 1, 1, 2, 2, 2, 2]


@pytest.mark.parametrize(
    ("measure", "size", "per_document"), [("amd", 100, 1), ("samd", 30, 1), ("apd", 40, 10)]
)
def test_an_unchanged_words_interval_covers_its_mean_score(measure, size, per_document):
    rng, scores, margins = np.random.default_rng(0), [], []
    units, late = np.arange(2 * size) // per_document, np.arange(2 * size) >= size
    for _ in range(60):
        vectors = 1.5 + rng.normal(size=(2 * size, 5))[units] + rng.normal(size=(2 * size, 5))
        scores.append(scores_of(measure, vectors, late, units)["score"])
        margins.append(margin(measure, *((vectors[s], units[s]) for s in (~late, late)), rng))
    assert np.mean(abs(np.array(scores) - np.mean(scores)) < margins) > 0.9
    assert np.median(margins) < 5 * np.std(scores)


def judged(targets, random, least=0, verdict="significance", **of_the_last):
    """From each target's score, p and frequency, and each random word's score and frequency.

    A target whose p is under .4 has a sense that moved.
    """
    shared = {"model": "m", "measure": "apd", "period_a": "a", "period_b": "b", "chance": 0}
    rows = [
        shared | {"target": str(n), "role": "target", "score": s, "raw": s, "p": p, "frequency": f}
        for n, (s, p, f) in enumerate(targets)
    ]
    rows[-1] |= of_the_last
    sizes = dict.fromkeys(["judged_a", "judged_b", "n_a", "n_b"], 50)
    rows = [row | sizes for row in rows]
    of_tests = {"margin": 0.196, "least_p": least, "by_user": False}
    assessed = typed((row | of_tests | {"senses_p": row["p"]} for row in rows), TESTED_COLUMNS)
    move = {"sense": 1, "share_a": 0.0, "share_b": 0.4, "source": "model"}
    moves = typed((row | move for row in rows if row["p"] and row["p"] < 0.4), EVENT_COLUMNS)
    rows += [shared | {"role": "random", "score": s, "raw": s, "frequency": f} for s, f in random]
    settings = {
        "model": "m",
        "measure": "apd",
        "verdict": verdict,
        "fdr": 0.05,
        "percentile": 75,
    }
    return judge(typed(rows, SCORE_COLUMNS), assessed, moves, Rule(**settings)).head(len(targets))


def test_changed_needs_significance_and_more_than_the_drift_of_equally_common_words():
    random = [(n / 40, 1000) for n in range(20)] + [(0.5 + n / 40, 20) for n in range(20)]
    targets = [(0.45, 0.001, 900), (0.1, 0.5, 900), (0.45, 0.001, 25), (0.9, None, 900)]
    found = judged(targets, random)
    assert found["changed"].tolist() == [1, 0, 0, pd.NA]
    assert found["percentile"].tolist() == [90, 20, 0, 100]
    assert found["q"][:3].tolist() == pytest.approx([0.0015, 0.5, 0.0015])
    assert found.loc[0, ["ci_low", "ci_high"]].tolist() == pytest.approx([0.254, 0.646])
    assert set(found["rule"].dropna()) == {"significant_and_unusual"}
    alone = judged(targets, random[:9])
    assert alone["changed"].tolist() == [1, 0, 1, pd.NA]
    assert set(alone["rule"].dropna()) == {"significant"}


@pytest.mark.parametrize(
    ("probability", "p", "changed", "noted"),
    [
        (0.5, 0.001, 1, False),
        (0.49, 0.001, None, False),
        (0.25, 0.9, 0, False),
        (0.3, 0.9, None, False),
        (0.9, 0.9, None, False),
        (0.9, 0.3, None, True),
        (0.9, None, None, False),
    ],
)
def test_by_probability_a_change_must_be_likely_and_significant_whatever_other_words_score(
    probability, p, changed, noted
):
    random = [(0.9, 50)] * 20
    row = judged([(0.1, p, 50)], random, verdict="probability", probability=probability).iloc[0]
    assert (None if pd.isna(row["changed"]) else row["changed"]) == changed
    assert ("chance is not ruled out" in str(row["note"])) == noted
    assert pd.isna(row["threshold"])


def test_what_a_word_scores_by_chance_is_no_drift():
    random, targets = [(n / 100, 50) for n in range(20)], [(0.5, 0.001, 50)] * 2
    found = judged(targets, random, chance=0.405)
    assert found["percentile"].tolist() == [100, 50]
    assert found["changed"].tolist() == [1, 0]
    assert found["threshold"].tolist() == pytest.approx([0.14, 0.545])


def test_a_word_that_so_few_documents_could_not_have_passed_is_undecided():
    targets = [(0.5, 0.03, 50), (0.5, 0.6, 50), (0.5, 0.7, 50)]
    found = judged(targets, [], least=0.03)
    assert found["changed"].tolist() == [pd.NA, 0, 0]
    assert found["note"][0].endswith("too few documents to test so many words")
    assert "chance is not ruled out" in judged(targets, [], least=0.001)["note"][0]
    assert judged(targets[:1], [], least=0.03)["changed"].tolist() == [1]


def unchanged(measure, size, rng, per_document=1):
    """The mean scores of words whose documents have topics of their own."""
    units, late = np.arange(2 * size) // per_document, np.arange(2 * size) >= size
    samples = (
        1 + rng.normal(size=(40, 2 * size, 10))[:, units] + rng.normal(size=(40, 2 * size, 10))
    )
    found = [scores_of(measure, sample, late, units, with_chance=True) for sample in samples]
    return pd.DataFrame(found).mean()


@pytest.mark.parametrize("measure", ["apd", "prt", "amd", "samd"])
def test_without_change_a_measure_is_that_of_chance_at_any_size_and_with_few_documents(measure):
    rng = np.random.default_rng(0)
    for size, per_document in (8, 1), (60, 1), (60, 15):
        found = unchanged(measure, size, rng, per_document)
        assert found["raw"] == pytest.approx(found["chance"], rel=0.12)


@pytest.mark.parametrize("measure", ["amd", "samd"])
def test_a_small_sample_raises_the_raw_measure_and_not_the_score(measure):
    few, many = (unchanged(measure, size, np.random.default_rng(0)) for size in (10, 100))
    assert few["raw"] > 1.5 * many["raw"]
    assert few["score"] == pytest.approx(many["score"], rel=0.05)


@given(seeds, st.integers(2, 30))
def test_the_spread_is_the_mean_distance_of_all_pairs(seed, n):
    vectors = np.random.default_rng(seed).normal(size=(n, 5))
    assert spread(vectors) == pytest.approx(pdist(vectors, "cosine").mean())


def test_periods_without_random_words_get_no_laxer_verdict_than_the_others():
    random = [(0.5, 50)] * 20
    found = judged([(0.1, 0.001, 50)] * 2, random, period_b="c")
    assert found["changed"].tolist() == [0, pd.NA]
    assert "too few random words" in found["note"][1]
    assert judged([(0.1, 0.9, 50)] * 2, random, period_b="c")["changed"].tolist() == [0, 0]


@pytest.mark.parametrize(
    ("documents", "own", "warned"), [(1, 30, False), (2, 20, False), (2, 26, True), (9, 12, True)]
)
def test_among_few_documents_one_is_named_if_it_has_more_than_its_share(documents, own, warned):
    late = [use(n, "b", "book" if n < own else None) for n in range(30)]
    found = confounds({"a": [use(n, "a") for n in range(30)], "b": late}, "en", {"b": documents})
    assert any(text.startswith("one document: book") for text in map(warning, found)) == warned


@pytest.mark.parametrize(
    ("late", "expected"),
    [
        ({}, []),
        ({"word": "plants"}, ["word form: plants has 0% in a and 50% in b"]),
        ({"word": "Plant", "left": "“"}, []),
        (
            {"word": "Plant"},
            [
                "capitalisation: capitalised has 0% in a and 50% in b",
                "perhaps a name: 50% capitalised in b",
            ],
        ),
        ({"genre": "Fiction"}, ["mix of genre: Fiction has 0% in a and 50% in b"]),
        ({"document": "book"}, ["one document: book has 50% of the uses in b"]),
        ({"right": " again"}, ["duplicates: 48% of the uses in b repeat a sentence"]),
    ],
)
def test_each_confound_gets_its_warning_and_no_other(late, expected):
    usual = {"genre": "news"}
    sample = {
        "a": [use(n, "a", **usual) for n in range(50)],
        "b": [use(n, "b", **usual | (late if n % 2 else {})) for n in range(50)],
    }
    assert list(map(warning, confounds(sample, "en", {}))) == expected


def test_a_german_noun_is_no_name_and_few_uses_in_one_document_get_no_p():
    uses = [use(n, p, "book" if p == "a" else None, "Pflanze") for p in "ab" for n in range(6)]
    vectors = np.random.default_rng(0).normal(size=(12, 4))
    how = Permuting(periods=["a", "b"], min_uses=5, seed=0, measure="apd", language="de")
    (row,) = map(dict, Assessment(Evidence(Name("w", Role.TARGET), uses, vectors), how, 1).rows())
    assert row["p"] is None
    assert row["note"] == "too few documents to test it: 1 in a; 4 are needed"
    said = "; ".join(map(warning, in_cell(row["warnings"])))
    assert "name" not in said and "few uses: 6 in b" in said
