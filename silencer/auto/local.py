"""Where one resolution does not suit the whole graph, each part answers for itself.

A resolution that keeps small communities apart can shatter a large one, and one that keeps the
large one whole can join the small ones. Hidden edges show both faults.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import repeat

import numpy as np
from scipy.sparse import csr_array

from silencer.auto.agreement import best_match
from silencer.auto.edges import LinkedGraph
from silencer.auto.holdout import FOLDS, Hidden, Lift, deal
from silencer.auto.labels import pieces, within
from silencer.auto.louvain import louvain
from silencer.auto.massgraph import MassGraph
from silencer.auto.scale import Scale, stability
from silencer.auto.scan import Scan
from silencer.compute.grouping import community_totals, compact
from silencer.compute.threads import in_threads
from silencer.core.adjacency import Array

# A community that holds less than this share of its members' hidden edges may be a fragment.
_FRAGMENT = 0.6
# A stable community has this Jaccard index with its best match in another run.
_STABLE = 0.9
# The lift of fragments is not significantly above this, which silencing alone can give them: the
# weights were set with the hidden edges in sight.
_NO_LIFT = 0.02
# That is believed only where the runs have cut so many of the hidden edges that the parent holds.
_ENOUGH_CUT = 100
# A community is searched for parts at this resolution, at which a uniform one stays whole.
_RESOLUTION = 0.5
# Parts are firm when all runs find them this exactly, and when they hold this share of the hidden
# edges beyond chance, by this many standard errors.
_FIRM, _HIGH_LIFT, _SIGNIFICANT = 0.95, 0.6, 3


def mended(scan: Scan, step: int) -> Scale:
    """The scale at `step`, with the runs of a coarser one wherever a community is in fragments.

    A split stands only if it predicts the hidden edges inside its parent better than the degrees.
    """
    scale = scan.scales[step]
    runs, hidden = scale.runs, scan.hidden[:FOLDS]
    loose = _is_loose(runs, hidden)
    lost = [each.only(loose[each.sources]) for each in hidden]
    for coarser in scan.scales[step + 1 :]:
        if coarser.count < 2 or sum(len(each.sources) for each in lost) < 2 * _ENOUGH_CUT:
            break
        shattered = _is_shattered(runs, coarser.runs, lost, loose, scan.silenced.mass)
        if shattered.any():
            pairs = zip(runs, coarser.runs, strict=True)
            runs = [compact(np.where(shattered, b + len(a), a)) for a, b in pairs]
            loose &= _is_loose(runs, hidden)
    return scale if runs is scale.runs else replace(scale, runs=runs, stability=stability(runs))


def _is_loose(runs: Sequence[Array], hidden: Sequence[Hidden]) -> Array:
    """For each node, whether its community may be a fragment: unstable, and losing many edges."""
    labels = runs[0]
    held = Lift.of(labels, zip(hidden, runs, repeat(np.zeros(len(labels)))))
    is_firm = (best_match(labels, runs[1]) > _STABLE) & held.exceeds(_NO_LIFT, 0)
    return ~(is_firm | held.exceeds(_FRAGMENT, 0))[labels]


def _is_shattered(
    runs: Sequence[Array],
    coarser: Sequence[Array],
    hidden: Sequence[Hidden],
    loose: Array,
    mass: Array,
) -> Array:
    """For each node, whether it lies in a fragment of its community in the `coarser` runs.

    That parent must be stable, and hold many of the hidden edges that the `loose` nodes lost.
    """
    parents, count, mass = coarser[0], coarser[0].max() + 1, mass * loose
    # Only a stable parent with many lost edges is worth the test.
    lost = sum(np.bincount(parents.take(each.sources), minlength=count) for each in hidden)
    is_tested = (best_match(parents, coarser[1]) > _STABLE) & (lost > 2 * _ENOUGH_CUT)
    if not is_tested.any():
        return np.zeros_like(loose)
    is_asked = is_tested[parents] & loose
    held, cut, every = [], np.zeros(count), np.zeros(count)
    for fine, coarse, edges in zip(runs, coarser, hidden, strict=False):
        i, j, _ = edges = edges.only(is_asked[edges.sources])
        every += np.bincount(parents[i], minlength=count)
        i, j, _ = edges = edges.only((coarse[i] == coarse[j]) & loose[j])
        cut += np.bincount(parents[i], fine[i] != fine[j], count)
        chance = community_totals(fine, mass) / (community_totals(coarse, mass) + 1e-30)
        held.append((edges, fine, chance))
    # Each hidden edge is listed in both directions.
    is_cut = cut > np.maximum(2 * _ENOUGH_CUT, (1 - _FRAGMENT) * every)
    no_lift = ~Lift.of(parents, held).exceeds(_NO_LIFT, _SIGNIFICANT)
    return (is_cut & no_lift)[parents] & is_asked


def split(A: csr_array, labels: Array, runs: int, rng: np.random.Generator) -> Array:
    """`labels`, with each community that every run cuts in the same place replaced by its parts."""
    nodes, labels = np.arange(len(labels)), labels.copy()
    while True:
        A = within(A, labels[nodes])
        parts = _firm_parts(A, labels[nodes], runs, rng)
        if (parts < 0).all():
            return labels
        A, nodes = A[parts >= 0][:, parts >= 0], nodes[parts >= 0]
        labels[nodes] = labels.max() + 1 + compact(parts[parts >= 0])


def _firm_parts(A: csr_array, labels: Array, runs: int, rng: np.random.Generator) -> Array:
    """Each node's part, or -1 in a community without firm ones. `A` has the edges inside them."""
    found = np.full(len(labels), -1)
    if not A.nnz:
        return found
    graph = _one_by_one(MassGraph.of(A), labels)
    parts, again = in_threads(partial(louvain, graph, _RESOLUTION), rng.spawn(2))
    # Runs that hide edges are spent only on communities that are cut, and twice in the same place.
    is_cut = np.bincount(parts)[parts] < np.bincount(labels)[labels]
    nodes = np.flatnonzero(is_cut & _all_firm(labels, parts, [again]))
    if not len(nodes):
        return found
    edges, labels, parts = LinkedGraph(A[nodes][:, nodes]), labels[nodes], compact(parts[nodes])
    graph = MassGraph.of(edges.A)
    folds = edges.by_entry(deal(len(edges.weights), rng))
    run = partial(_run, graph, labels, folds)
    cuts, hidden = zip(*in_threads(run, range(runs), rng.spawn(runs)), strict=True)
    firm = _hold(graph, labels, cuts, hidden) & _all_firm(labels, parts, cuts)
    found[nodes[firm]] = pieces(edges.A, parts)[firm]
    return found


def _all_firm(labels: Array, parts: Array, cuts: Sequence[Array]) -> Array:
    """For each node, whether the `cuts` find all the `parts` of its community again."""
    match = np.mean([best_match(parts, cut) for cut in cuts], axis=0)
    return community_totals(labels, match[parts] < _FIRM) == 0


def _run(
    graph: MassGraph, labels: Array, folds: Array, fold: int, rng: np.random.Generator
) -> tuple[Array, Hidden]:
    entries = np.flatnonzero(folds == fold)
    seen = _one_by_one(graph.hiding(entries), labels)
    return louvain(seen, _RESOLUTION, rng), Hidden.of(graph, entries)


def _one_by_one(graph: MassGraph, labels: Array) -> MassGraph:
    """With masses that give each community the modularity that it would have as a whole graph."""
    return graph._replace(mass=graph.mass / np.sqrt(community_totals(labels, graph.mass) + 1e-30))


def _hold(graph: MassGraph, labels: Array, cuts: Sequence[Array], edges: Sequence[Hidden]) -> Array:
    """For each node, whether its community's parts in each of the `cuts` hold that cut's edges."""
    volumes = community_totals(labels, graph.mass)
    chances = (community_totals(cut, graph.mass) / volumes for cut in cuts)
    lift = Lift.of(labels, zip(edges, cuts, chances, strict=True))
    return lift.exceeds(_HIGH_LIFT, _SIGNIFICANT)[labels]
