"""The audit's draws and figures, against published numbers and independent formulas."""

from collections import Counter
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from sensedrift.audit.agreement import Agreement
from sensedrift.audit.drawing import in_sample, items_of, next_draws
from sensedrift.audit.estimates import Audit, Cells, cells_of, weights_of
from sensedrift.audit.stored import Judged
from sensedrift.marked import Marked
from sensedrift.senses.census import Census
from sensedrift.text.records import Origin, Use
from sensedrift.uses.tables import uses_table


def audited(truth, guess, count, rng, periods=None):
    rows = pd.DataFrame({"guess": guess, "period": "a" if periods is None else periods})
    names = sorted(set(rows["period"]))
    strata, sizes = cells_of(rows, rows["period"], names, [0, 1])
    none = np.zeros(len(rows), bool)
    drawn = next_draws(rng.random(len(rows)), strata, weights_of(sizes), none, count)
    judged = [Judged(row, True, [1], [truth[row]], False, truth[row]) for row in drawn]
    return Audit(Census(rows, pd.DataFrame()), {0: "x", 1: "y"}, names, judged)


def test_the_estimates_are_those_of_the_worked_example_of_olofsson_et_al():
    """Tables 8 and 9: deforestation has 21,158 ha, and accuracies of .88 and .75."""
    sizes = [200_000, 150_000, 3_200_000, 6_450_000]
    answers = np.array([[66, 0, 5, 4], [0, 55, 8, 12], [1, 0, 153, 11], [2, 1, 9, 313]])
    audit = Audit(Census(None, None), dict.fromkeys(range(3), ""), ["all"], [])
    audit.by_period = Cells(np.array([sizes]), answers.sum(axis=1)[None], answers[None])
    hectares = 0.09 * audit.by_period.totals(1)[0, 0]
    assert hectares.round().tolist() == [21_158, 11_686, 285_770, 581_386]
    accuracy = audit.accuracy().round(2)
    assert accuracy["precision"].tolist() == [0.88, 0.73, 0.93]
    assert accuracy["recall"].tolist() == [0.75, 0.85, 0.93]


def test_one_stratum_has_wilsons_interval_and_a_whole_one_none():
    def interval(size):
        answers = np.array([[[7, 13], [0, 0]]])
        return Cells(np.array([[size, 0]]), np.array([[20, 0]]), answers).shares[:, 0, 0]

    wilson = binomtest(7, 20).proportion_ci(method="wilson")
    assert interval(10**9) == pytest.approx([0.35, *wilson], abs=1e-6)
    assert interval(20) == pytest.approx([0.35] * 3)


def test_undecided_uses_and_strata_without_a_draw_may_have_any_sense():
    cells = Cells(np.array([[10, 30]]), np.array([[10, 0]]), np.array([[[4, 3], [0, 0]]]))
    assert cells.shares[1:, 0, 0] == pytest.approx([4 / 40, 37 / 40])


@pytest.mark.parametrize("right", [0.95, 0.33, 0])
def test_the_intervals_cover_the_true_shares_however_bad_the_guesses_are(right):
    rng, covered, errors = np.random.default_rng(0), [], []
    for _ in range(150):
        periods, truth = rng.choice(["a", "b"], 600), rng.choice(3, 600, p=rng.dirichlet([1] * 3))
        guess = np.where(rng.random(600) < right, truth, (truth + 1) % 3)
        true = pd.crosstab(periods, truth, normalize="index").reindex(
            columns=range(3), fill_value=0
        )
        audit = audited(np.where(truth == 2, -1, truth), guess, 60, rng, periods)
        share, low, high = audit.by_period.shares
        assert share.sum(axis=1) == pytest.approx(1)
        covered.append((low - 1e-9 <= true) & (true <= high + 1e-9))
        errors.append(share - true)
    assert np.mean(covered) > 0.93 and np.abs(np.mean(errors, axis=0)).max() < 0.02


def test_the_forecast_is_what_further_decisions_bring():
    rng = np.random.default_rng(0)
    truth = rng.choice(2, 5000, p=[0.7, 0.3])
    guess = np.where(rng.random(5000) < 0.85, truth, 1 - truth)
    told = [audited(truth, guess, 50, rng).by_period.with_more(50).margin for _ in range(30)]
    real = [audited(truth, guess, 100, rng).by_period.margin for _ in range(30)]
    assert np.mean(told) == pytest.approx(np.mean(real), rel=0.07)


def test_only_an_unbroken_run_of_the_lowest_lots_is_in_the_sample():
    items, strata = np.arange(8), np.array([0, 0, 0, 0, 1, 1, 1, -1])
    asked, answered = np.array([[1, 1, 1, 1, 1, 0, 1, 1], [1, 0, 1, 0, 1, 0, 1, 1]], bool)
    assert np.flatnonzero(in_sample(items, strata, asked, answered)).tolist() == [0, 1, 2, 4]
    assert sorted(next_draws(items, strata, np.ones(2), answered, 9)) == [1, 3, 5]


def test_any_start_of_a_batch_is_a_random_sample():
    rng = np.random.default_rng(0)
    items, strata, answered = rng.random(300), rng.integers(4, size=300), np.zeros(300, bool)
    for row in next_draws(items, strata, rng.random(4), answered, 60):
        answered[row] = True
        assert (in_sample(items, strata, answered, answered) == answered).all()


def test_a_lot_is_fixed_for_good_and_goes_by_the_letters_around_the_word():
    class Block:
        def __init__(self, *uses):
            self.table = uses_table(uses).select

    def use(name, left, right):
        return Use(name, Origin(name), *[Marked.join(left, "plant", right)] * 2)

    first, copy = items_of(
        [Block(use("a", "The green ", " grows."), use("b", "The green ", " grows."))]
    )
    assert first == "u1a723e4c1039a8fe" != copy
    assert items_of([Block(use("c", "“the  Green ", " grows”"))]).tolist() == [first]


def by_coincidences(units):
    """Krippendorff's own way, from the matrix of coincidences."""
    pairs = Counter()
    for unit in units:
        for pair in permutations(unit, 2):
            pairs[pair] += 1 / (len(unit) - 1)
    sums = Counter(value for unit in units if len(unit) > 1 for value in unit)
    observed = sum(count for (a, b), count in pairs.items() if a != b)
    return 1 - (sums.total() - 1) * observed / sum(
        sums[a] * sums[b] for a, b in permutations(sums, 2)
    )


def agreement_of(units):
    return Agreement.of(
        [Judged(n, True, [*range(len(u))], [*u], False, None) for n, u in enumerate(units)]
    )


def test_alpha_equals_an_independent_computation_and_a_published_one():
    rng = np.random.default_rng(0)
    for _ in range(20):
        units = [rng.integers(3, size=rng.integers(1, 5)).tolist() for _ in range(30)]
        assert agreement_of(units).alpha == pytest.approx(by_coincidences(units))
    # Krippendorff, "Computing Krippendorff's alpha-reliability" (2011), example C
    units = "111 2232 3333 3333 2222 1234 4444 1121 2222 555 11 3".split()  # noqa: SIM905
    assert agreement_of(units).alpha == pytest.approx(0.743, abs=5e-4)


def test_alphas_interval_covers_and_claims_no_certainty():
    rng, covered = np.random.default_rng(0), []
    for _ in range(300):  # Each annotator guesses at a fifth of the uses, so alpha is .8².
        truth, *guesses = rng.choice(3, (3, 50), p=[0.6, 0.3, 0.1])
        found = agreement_of(np.where(rng.random((2, 50)) < 0.2, guesses, truth).T.tolist())
        covered.append(found.ci_low <= 0.64 <= found.ci_high)
    assert np.mean(covered) > 0.92
    assert agreement_of(["aa", "bb"] * 5).ci_low < 0.6
    assert agreement_of(["aa"] * 5).alpha is None and agreement_of(["a", "b"]) is None
