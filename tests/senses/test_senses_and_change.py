from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from projects import scores_frame
from scipy.spatial.distance import cdist, cosine, jensenshannon
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score, silhouette_score

from sensedrift.change.binary import apply_thresholds, gained_or_lost
from sensedrift.change.evidence import Evidence
from sensedrift.change.measures import amd, apd, jsd, prt, samd
from sensedrift.change.scoring import score_target
from sensedrift.change.settings import Measuring
from sensedrift.marked import Marked
from sensedrift.models.vectors import unit
from sensedrift.senses.clusterings import kmeans, ward
from sensedrift.senses.clusterings.average import senses_apart
from sensedrift.senses.clusterings.gaac import gaac
from sensedrift.senses.describing import Describer
from sensedrift.store.folders import Name, Role
from sensedrift.text.records import Date, Origin, Use

seeds = st.integers(0, 10_000)
labels = st.lists(st.integers(0, 5), min_size=1, max_size=40).map(np.array)


@given(seeds)
def test_gaac_merges_the_union_with_the_highest_mean_cosine(seed):
    vectors = unit(np.random.default_rng(seed).normal(size=(9, 4)))
    levels, clusters = gaac(vectors), [{row} for row in range(9)]
    while len(clusters) > 1:
        a, b = max(
            combinations(clusters, 2),
            key=lambda pair: np.mean(
                [vectors[i] @ vectors[j] for i, j in combinations(pair[0] | pair[1], 2)]
            ),
        )
        clusters = [cluster for cluster in clusters if cluster not in (a, b)] + [a | b]
        assert sorted(map(sorted, levels[len(clusters)])) == sorted(map(sorted, clusters))


@pytest.mark.parametrize("method", [kmeans, ward])
@pytest.mark.parametrize("sizes", [(30, 10), (40, 30, 20, 10)])
def test_clear_senses_are_found_commonest_first(method, sizes):
    rng, truth = np.random.default_rng(0), np.repeat(range(len(sizes)), sizes)
    vectors = (np.eye(8)[truth] + rng.normal(0, 0.05, (len(truth), 8))) * rng.uniform(
        1, 9, (len(truth), 1)
    )
    assert method.senses(vectors, max_senses=10, seed=0).tolist() == truth.tolist()


@pytest.mark.parametrize("seed", range(5))
def test_ward_equals_scikit_learn_with_the_best_silhouette(seed):
    vectors = unit(np.random.default_rng(seed).normal(size=(40, 5)))
    candidates = [AgglomerativeClustering(k).fit_predict(vectors) for k in range(2, 11)]
    expected = max(candidates, key=lambda found: silhouette_score(vectors, found))
    assert adjusted_rand_score(expected, ward.senses(vectors, max_senses=10)) == 1


@pytest.mark.parametrize("method", [kmeans, ward])
@pytest.mark.parametrize(
    "vectors", [np.ones((0, 3)), np.eye(3)[:1], np.eye(3)[:2], np.ones((9, 3))]
)
def test_too_few_or_identical_uses_are_one_sense(method, vectors):
    assert method.senses(vectors, max_senses=10, seed=0).tolist() == [0] * len(vectors)


@given(seeds, st.integers(1, 20), st.integers(1, 20))
def test_apd_and_prt_equal_their_definitions(seed, n, m):
    early, late = np.split(np.random.default_rng(seed).normal(1, 2, (n + m, 6)), [n])
    assert apd(early, late) == pytest.approx(cdist(early, late, "cosine").mean())
    assert prt(early, late) == pytest.approx(cosine(early.mean(axis=0), late.mean(axis=0)))


@given(labels, labels)
def test_jsd_equals_scipy(early, late):
    counts = [np.bincount(period, minlength=6) for period in (early, late)]
    assert jsd(early, late) == pytest.approx(
        np.nan_to_num(jensenshannon(*counts, base=2)), abs=1e-7
    )


@pytest.mark.parametrize(
    ("early", "late", "changed"),
    [
        ([99, 1], [95, 5], True),
        ([98, 2], [50, 50], False),
        ([100, 0], [96, 4], False),
        ([8, 3], [10, 1], True),
        ([297, 3], [95, 5], True),
    ],
)
def test_a_sense_is_gained_or_lost_by_limits_that_follow_the_sample(early, late, changed):
    assert gained_or_lost(np.repeat([0, 1], early), np.repeat([0, 1], late)) is changed


def thresholded(scores, roles, deviations=0):
    shared = {"model": "m", "period_a": "a", "period_b": "b", "measure": "apd"}
    rows = [
        shared | {"score": score, "role": role} for score, role in zip(scores, roles, strict=True)
    ]
    return apply_thresholds(scores_frame(rows), deviations={"m": deviations})


def test_planted_words_do_not_move_the_targets_threshold():
    result = thresholded([0.1, 0.2, 0.6, None, 0.8, 0.9], ["target"] * 4 + ["planted"] * 2)
    assert result["changed"].tolist() == [0, 0, 1, pd.NA, 0, 1]
    assert result["threshold"].dropna().tolist() == pytest.approx([0.3, 0.3, 0.3, 0.85, 0.85])
    assert result["rule"].dropna().unique().tolist() == ["above_target_mean", "above_planted_mean"]


def test_deviations_count_only_above_random_words():
    scores, columns = [0.1, 0.3] * 5, ["threshold", "changed", "rule"]
    result = thresholded([0.35, *scores], ["target"] + ["random"] * 10, deviations=2)
    assert result.loc[0, columns].tolist() == [pytest.approx(0.4), 0, "above_random_mean+2sd"]
    result = thresholded(scores, ["target"] * 10, deviations=2)
    assert result.loc[1, columns].tolist() == [pytest.approx(0.2), 1, "above_target_mean"]


def test_one_word_alone_gets_no_verdict():
    row = thresholded([0.4], ["target"]).iloc[0]
    assert row["changed"] is pd.NA
    assert "two or more words" in row["note"]
    lone = scores_frame([row.drop("note").to_dict()])
    assert apply_thresholds(lone, deviations={"m": 0}, tested=True)["note"].isna().all()


def test_a_word_absent_from_a_period_has_a_reason_and_no_score():
    senses = pd.DataFrame({"ward": [0, 0, 1, 1]})
    marked = Marked("w", 0, 1)
    uses = [
        Use(str(n), Origin(str(n), Date(period=p)), marked, marked) for n, p in enumerate("aacc")
    ]
    word = Evidence(Name("w", Role.TARGET), uses, np.eye(2)[[0, 0, 1, 1]])
    found = score_target(word, senses, Measuring(periods=["a", "b", "c"], min_uses=2))
    rows = scores_frame(list(found)).set_index(["period_a", "period_b"]).sort_index()
    assert rows.loc[("a", "c"), "raw"].tolist() == [1] * 5
    assert rows.loc[("a", "b"), "score"].isna().all()
    assert set(rows.loc[("b", "c"), "note"]) == {"too few uses: 0 in b; 2 are needed"}


@given(seeds, st.integers(1, 5), st.integers(1, 9))
def test_amd_and_samd_equal_their_definitions(seed, size, other_size):
    rng = np.random.default_rng(seed)
    early, late, uneven = (rng.normal(size=(n, 3)) for n in (size, size, other_size))
    distances = cdist(early, late, "cosine")
    best = min(distances[range(size), order].mean() for order in permutations(range(size)))
    assert samd(early, late) == pytest.approx(best)
    assert samd(early, np.repeat(late, 3, axis=0)) == pytest.approx(best)
    assert samd(early, uneven) == pytest.approx(samd(uneven, early))
    nearest = [
        np.mean([min(cosine(u, v) for v in b) for u in a])
        for a, b in [(early, uneven), (uneven, early)]
    ]
    assert amd(early, uneven) == pytest.approx(np.mean(nearest))


def test_samd_sees_a_sense_that_only_the_larger_period_has():
    assert samd(np.eye(2)[[0] * 5], np.eye(2)[[0] * 10 + [1] * 10]) == 0.5


@given(seeds, st.floats(0.1, 1.5))
def test_average_linkage_is_scikit_learns(seed, cut):
    vectors = np.random.default_rng(seed).normal(size=(20, 4))
    model = AgglomerativeClustering(
        None, metric="cosine", linkage="average", distance_threshold=cut
    )
    found = senses_apart(vectors, cut)
    assert adjusted_rand_score(found, model.fit_predict(vectors)) == 1
    assert np.bincount(found).tolist() == sorted(np.bincount(found), reverse=True)


@pytest.mark.parametrize("senses", [[], [0], [0] * 100, [0] * 97 + [1] * 3])
def test_average_linkage_finds_one_sense_and_small_ones(senses):
    vectors = np.eye(8)[senses] + np.random.default_rng(0).normal(0, 0.1, (len(senses), 8))
    assert senses_apart(vectors, 0.5).tolist() == senses


def test_a_sense_is_described_by_its_central_uses_and_its_own_words():
    texts = [f"the leaf {n} of the plant" for n in range(9)] + ["the steel of the plant"] * 9
    marked = [Marked(text, len(text) - 5, len(text)) for text in [*texts, "the plant"]]
    uses = [Use(str(n), Origin("d", Date(period="a")), m, m) for n, m in enumerate(marked)]
    vectors = np.array([[10, n - 4] for n in range(9)] + [[0, 1]] * 9 + [[np.nan] * 2])
    garden, factory = (
        Describer(uses, vectors, np.array([0] * 9 + [1] * 9 + [-1]), ["a", "b"], "en")
        .table()
        .to_pylist()
    )
    assert (garden["context_words"], factory["context_words"]) == (["leaf"], ["steel"])
    assert garden["typical"] == [4, 3, 5, 2]
    assert len(factory["typical"]) == 1
