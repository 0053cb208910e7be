from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from projects import scores_frame
from scipy import stats
from sklearn import metrics as reference

from sensedrift.evaluation.bootstrap import estimate
from sensedrift.evaluation.metrics import acc, accuracy, ari, f1, spearman
from sensedrift.evaluation.sense_task import target_agreement
from sensedrift.evaluation.table import evaluation_table
from sensedrift.spelling import match_names
from sensedrift.text.gold.records import Gold


def pairs(highest):
    pair = st.tuples(st.integers(0, highest), st.integers(0, highest))
    return st.lists(pair, min_size=2, max_size=25).map(lambda rows: np.array(rows).T)


def test_the_worked_example_of_the_thesis():
    gold, found = [0, 0, 1, 1, 1, 1], [0, 0, 0, 0, 1, 1]
    rand = reference.rand_score(gold, found)
    expected_rand = (7 * 7 + 8 * 8) / 15**2  # 7 of the 15 pairs are together on either side
    assert round(rand, 3) == 0.467
    assert ari(gold, found) == pytest.approx((rand - expected_rand) / (1 - expected_rand))
    assert round(ari(gold, found), 2) == -0.07
    assert acc(gold, found) == pytest.approx(2 / 3)


@given(pairs(3))
def test_acc_is_the_best_of_all_mappings(columns):
    gold, found = columns
    best = max((np.array(mapping)[found] == gold).mean() for mapping in permutations(range(4)))
    assert acc(gold, found) == pytest.approx(best)


@pytest.mark.filterwarnings("ignore:An input array is constant")
@given(pairs(6))
def test_spearman_equals_scipy_with_ties(columns):
    assert spearman(*columns) == pytest.approx(stats.spearmanr(*columns).statistic, nan_ok=True)


@given(pairs(1))
def test_f1_and_accuracy_equal_scikit_learn(columns):
    assert f1(*columns) == pytest.approx(
        reference.f1_score(*columns, zero_division=np.nan), nan_ok=True
    )
    assert accuracy(*columns) == pytest.approx(reference.accuracy_score(*columns))


def test_the_interval_is_near_scipys_bootstrap():
    rng = np.random.default_rng(0)
    gold = rng.normal(size=46)
    found = gold + rng.normal(size=46)
    expected = stats.bootstrap(
        (gold, found),
        lambda a, b: stats.spearmanr(a, b).statistic,
        paired=True,
        method="percentile",
        n_resamples=2000,
        rng=rng,
    ).confidence_interval
    result = estimate(spearman, gold, found, seed=0)
    assert (result["ci_low"], result["ci_high"]) == pytest.approx(expected, abs=0.04)


def test_an_undefined_metric_is_empty_with_a_note():
    result = estimate(spearman, np.ones(5), np.arange(5.0), seed=0)
    assert "value" not in result
    assert "constant" in result["note"]


def test_several_golds_stand_beside_their_baselines():
    shared = {"model": "m", "role": "target", "period_a": "a", "period_b": "b", "measure": "apd"}
    found = {"w": (0.9, 1), "x": (0.5, 1), "y": (0.1, 0), "z": (None, None)}
    scores = scores_frame(
        [shared | {"target": t, "score": s, "changed": c} for t, (s, c) in found.items()]
    )
    golds = [
        Gold("up", {"w_nn": 3, "x_nn": 2, "y_nn": 1, "z_nn": 0}, {"W": 1, "X": 0, "Y": 0}),
        Gold("down", {"w": 1, "x": 2, "y": 3}),
    ]
    table = evaluation_table(scores, [], golds, periods=["a", "b"], data_name="d", seed=0)
    rows = table.set_index(["gold", "method", "metric"])
    assert rows.loc[("up", "apd", "spearman"), ["value", "n", "n_gold"]].tolist() == [1, 3, 4]
    assert rows.loc[("down", "apd", "spearman"), "value"] == -1
    assert rows.loc[("up", "apd", "f1"), "value"] == pytest.approx(2 / 3)
    assert rows.loc[("up", "all_changed", "f1"), "value"] == pytest.approx(1 / 2)
    assert rows.loc[("up", "none_changed", "accuracy"), "value"] == pytest.approx(2 / 3)


def test_noise_uses_are_not_scored_and_periods_are_scored_apart():
    uses = pd.DataFrame({"period": list("aaaaabbbb"), "gold_sense": [*"xxyy", None, *"xxyy"]})
    uses = uses.assign(use_id=range(9), ratings=[[]] * 9)
    senses = pd.DataFrame(
        {"ward": [0, 0, 1, 1, 0, 0, 0, 1, 1], "ward_per_period": [0, 0, 1, 1, 0, 1, 1, 0, 0]}
    )
    rows = pd.DataFrame(target_agreement(uses, {"m": senses}))
    assert rows.query("model == 'm'")["value"].tolist() == [1] * 5
    assert rows.query("model == 'baseline'")["value"].tolist() == [0, 0.5, 0, 0, 0.5]


def test_names_match_loosely_only_where_there_is_no_doubt():
    ours, theirs = (
        ["Plant", "tip", "us", "US", "bar_vb"],
        ["plant_nn", "tip_nn", "tip_vb", "US", "bar_nn"],
    )
    assert match_names(ours, theirs) == {"Plant": "plant_nn", "US": "US"}
