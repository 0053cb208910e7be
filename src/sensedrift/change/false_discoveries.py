"""The false discovery rate among words, each of which may be tested in several pairs of periods."""

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control


def q_values(p: pd.Series, words: pd.Series, untested: int = 0) -> pd.Series:
    """The least rate of false words at which each test passes (Benjamini and Bogomolov 2014).

    A word's tests are combined by Simes's rule, and Benjamini and Hochberg's procedure selects
    words by that. In a selected word it then selects tests, at the rate times the share of words
    selected. The `untested` words, which a selection passed over, count as having p = 1.
    """
    within_word = p.groupby(words).transform(false_discovery_control)
    simes = within_word.groupby(words).min()
    word_q = np.sort(false_discovery_control(np.append(simes, np.ones(untested))))
    # From the rate word_q[i] on, shares[i] of the words are selected.
    shares = np.arange(1, len(word_q) + 1) / len(word_q)
    first = np.searchsorted(word_q * shares, within_word * (1 - 1e-12))
    rate_that_selects_more = np.append(word_q, 1)[first]
    with np.errstate(divide="ignore"):
        rate_with_fewer = within_word / np.append(0, shares)[first]
    return np.fmin(rate_with_fewer, rate_that_selects_more)


def highest_passing_p(q: pd.Series, words: pd.Series, untested: int, fdr: float) -> pd.Series:
    """The highest p with which a test that failed would pass, the others being as they are."""
    by_word = (q < fdr).groupby(words)
    passed = by_word.transform("sum")
    selected = by_word.any().sum() + (passed == 0)
    return fdr * selected / (by_word.ngroups + untested) * (passed + 1) / by_word.transform("size")
