"""Noise on two-mode and directed graphs."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from silencer import Graph
from silencer.experiment.scoring import graph_hash
from silencer.experiment.tracking.identity import data_hash
from silencer.noise.dice import Dice
from silencer.noise.mixed import Mixed
from silencer.noise.qattack import QAttack
from silencer.noise.random import Add, PublishedFlips, RandomFlips, Remove, Rewire

RNG = np.random.default_rng(0)
SIDES = RNG.permutation(60) < 15
ACROSS = SIDES[:, None] != SIDES
ARCS = (RNG.random((60, 60)) < 0.1) & ACROSS
ARCS |= ARCS.T & (RNG.random((60, 60)) < 0.5)
PLAIN = Graph(np.arange(60), csr_array(ARCS | ARCS.T))
TWO_MODE, DIRECTED = replace(PLAIN, sides=SIDES), replace(PLAIN, arcs=csr_array(ARCS))
NOISES = [Add(), Rewire(), Dice(), RandomFlips(0.1), PublishedFlips(0.2), QAttack(generations=3)]


@pytest.mark.parametrize("noise", [*NOISES, Mixed(RandomFlips(0.1), 5)], ids=repr)
def test_noise_keeps_to_the_sides(noise):
    noisy = noise.apply(TWO_MODE, 0)
    A = noisy.graph.adjacency.toarray()
    assert len(noisy.added) > 3 and A[ACROSS].any() and not A[~ACROSS].any()
    assert (noisy.graph.sides == SIDES).all()


def test_each_pair_across_the_sides_flips_once_at_most():
    flipped = RandomFlips(1).apply(TWO_MODE, 0).graph.adjacency + PLAIN.adjacency
    assert (flipped.toarray() == ACROSS).all()


@pytest.mark.parametrize("noise", [*NOISES, Remove()], ids=repr)
def test_direction_changes_no_edge_and_a_new_edge_is_one_arc(noise):
    noisy = noise.apply(DIRECTED, 0)
    A, arcs = noisy.graph.adjacency.toarray() > 0, noisy.graph.arcs.toarray() > 0
    assert (noise.apply(PLAIN, 0).graph.adjacency.toarray() == A).all()
    i, j = noisy.added.T
    assert (arcs[i, j] != arcs[j, i]).all()
    arcs[i, j] = arcs[j, i] = False
    assert (arcs == ARCS & A).all()


def test_a_share_of_the_arcs_in_random_directions():
    noisy = Add(0.25, of="arcs").apply(DIRECTED, 0)
    assert noisy.graph.arcs.nnz == ARCS.sum() + round(ARCS.sum() / 4)
    each = np.array([Add(3).apply(DIRECTED, seed).graph.arcs.toarray() for seed in range(100)])
    both_ways = each.any(axis=0) & each.any(axis=0).T
    assert both_ways[~(ARCS | ARCS.T | np.eye(60, dtype=bool))].mean() > 0.99
    new = each.sum(axis=0) - 100 * ARCS
    assert np.triu(new).sum() / new.sum() == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("hashed", [graph_hash, data_hash])
def test_hashes_see_sides_and_arcs(hashed):
    others = replace(PLAIN, sides=~SIDES), replace(PLAIN, arcs=csr_array(ARCS.T))
    assert len(set(map(hashed, [PLAIN, TWO_MODE, DIRECTED, *others]))) == 5
