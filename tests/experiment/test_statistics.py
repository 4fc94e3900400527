import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import PermutationMethod, friedmanchisquare, wilcoxon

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


def test_friedmans_test_with_ties():
    scores = np.random.default_rng(1).integers(4, size=(9, 4)) + np.arange(4)
    assert rank_methods(scores / 7).p == pytest.approx(friedmanchisquare(*scores.T).pvalue)
    assert rank_methods(np.ones((3, 2))).p == 1


def test_holm_and_cliques_on_worked_examples():
    assert holm(np.array([0.01, 0.04, 0.03, 0.6])) == pytest.approx([0.04, 0.09, 0.09, 0.6])
    assert cliques(np.array([1.0, 1.5, 1.9, 2.4, 4.0]), 1) == [(0, 2), (1, 3)]
