from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import PermutationMethod, friedmanchisquare, mannwhitneyu, wilcoxon

from silencer.experiment.report.ranks import cliques
from silencer.experiment.report.statistics import (
    holm,
    paired,
    rank_methods,
    rank_sum,
    seeds_needed,
    signed_rank,
)


@given(st.lists(st.integers(-3, 4), min_size=2, max_size=8).filter(any))
def test_the_signed_rank_test_is_exact_with_ties_and_zeros(differences):
    exact = wilcoxon(differences, method=PermutationMethod()).pvalue
    rounding = np.random.default_rng(0).normal(size=len(differences)) * 1e-16
    assert signed_rank(np.array(differences) / 10 + rounding).p == pytest.approx(exact)


@pytest.mark.parametrize("n", [30, 150])
def test_the_signed_rank_test_on_many_seeds(n):
    differences = np.random.default_rng(n).normal(-0.3, size=n)
    outcome = signed_rank(differences)
    assert (outcome.p, outcome.side) == (pytest.approx(wilcoxon(differences).pvalue), -1)


def test_only_seeds_that_met_the_same_graph_are_paired():
    first = {(seed, f"graph{seed}"): 0.5 for seed in range(8)}
    second = {(seed, f"graph{seed % 6}"): 0.4 for seed in range(8)}
    assert paired(first, second)[:3] == (2 / 2**6, 1, 6)


@pytest.mark.parametrize("test", [paired, rank_sum])
def test_seeds_count_only_where_they_change_something(test):
    fixed, other = ({(seed, "g"): score for seed in range(10)} for score in (0.5, 0.4))
    varied = {(seed, "g"): 0.4 - seed % 2 / 10 for seed in range(10)}
    assert test(fixed, other)[::2] == (1, 1)
    assert test(fixed, varied).p < 0.01


def test_three_against_three_is_never_significant_even_with_ties():
    first, second = ({(seed, str(seed)): score for seed in range(3)} for score in (1.0, 0.0))
    assert rank_sum(first, second).p == 0.1
    assert [seeds_needed("paired", m) for m in (1, 2, 3, 4)] == [6, 7, 7, 8]
    assert seeds_needed("rank-sum", 1) == 4


def samples(*scores):
    return ({(seed, str(seed)): score for seed, score in enumerate(each)} for each in scores)


@given(*[st.lists(st.integers(0, 3), min_size=2, max_size=5)] * 2)
def test_the_rank_sum_test_is_exact_with_ties(first, second):
    exact = mannwhitneyu(first, second, method=PermutationMethod())
    outcome = rank_sum(*samples(first, second))
    assert outcome.p == pytest.approx(exact.pvalue)
    assert outcome.side == np.sign(exact.statistic - len(first) * len(second) / 2)


@pytest.mark.parametrize(("n", "tolerance"), [(10, 1e-12), (70, 0.01)])
def test_four_low_scores_among_ties_are_no_difference(n, tolerance):
    all_in_one_sample = np.prod([(n - i) / (2 * n - i) for i in range(4)])
    p = rank_sum(*samples([1.0] * n, [1.0] * (n - 4) + [0.8] * 4)).p
    assert p == pytest.approx(2 * all_in_one_sample, abs=tolerance) and p > 0.05


def test_friedmans_test_is_exact_on_few_data_sets():
    scores = np.array([[1, 2, 3], [1, 3, 3], [2, 1, 3]])
    every = [
        friedmanchisquare(*np.transpose(rows))[0] for rows in product(*map(permutations, scores))
    ]
    exact = np.mean(np.array(every) >= friedmanchisquare(*scores.T)[0] - 1e-9)
    assert rank_methods(scores / 7).p == pytest.approx(exact)
    # Two methods make it the sign test. By chi-squared, four wins of four would have p = 0.046.
    assert rank_methods(np.tile([1.0, 0.0], (4, 1))).p == 2 / 2**4
    assert rank_methods(np.ones((3, 2))).p == 1


def test_friedmans_test_meets_chi_squared_on_many_data_sets():
    scores = np.random.default_rng(1).integers(9, size=(60, 4)) + np.array([0, 0, 0, 1])
    assert rank_methods(scores / 7).p == pytest.approx(friedmanchisquare(*scores.T)[1], abs=0.015)


def test_holm_and_cliques_on_worked_examples():
    assert holm(np.array([0.01, 0.04, 0.03, 0.6])) == pytest.approx([0.04, 0.09, 0.09, 0.6])
    assert cliques(np.array([1.0, 1.5, 1.9, 2.4, 4.0]), 1) == [(0, 2), (1, 3)]
