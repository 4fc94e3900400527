"""Each node's probability of being false, from how much its partners look like random nodes.

As for edges, that is π · p(x | decoy) / p(x | node). But a node with many partners shows clearly
what it is, and one with two hardly at all. So nodes are compared with decoys of their own degree,
in bands of an octave, and each band has its own share π. ``docs/nodes.md`` explains the rest.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtr

from silencer.compute.threads import in_threads
from silencer.core.adjacency import Array
from silencer.core.graph import from_edges
from silencer.core.metrics import auc
from silencer.measurer.band_shares import BandShares
from silencer.measurer.bands import Band, bands_of
from silencer.measurer.evidence import SUSPECT, Evidence
from silencer.measurer.marks import mark_evidence
from silencer.measurer.mixture import Mixture
from silencer.measurer.partners import CLOSENESS, LIFTS, describe_nodes
from silencer.measurer.paths import REACH
from silencer.measurer.regression import LogRatio

# The first fit has the false nodes among its real ones, and the second weighs them down.
_RIDGES = 10.0, 2.0
# The real nodes that look like decoys are this many times those that only come close to that.
# This tail is longer in a two-mode graph, with all its grades from special words to common ones.
_TAIL, _TWO_MODE_TAIL = 0.8, 1.3
# Belief in false nodes begins, and is full, at these AUCs, less one half, with which the closeness
# of the partners tells nodes from decoys.
_LEAD = 0.04, 0.14
# A node is never suspect if it has one partner, or this share of all that it could have.
_NEARLY_ALL, _UNDECIDED = 0.8, 0.45
# Random edges swamp real nodes if they are over this share of the edges among the unsuspected, and
# then up to this many times as many partners as they give the average node.
_NOISY, _SWAMPED = 0.16, 3
# Paths are far more than a decoy's from this many standard deviations on. Those are widened by the
# first of these two, or by the second where the paths of a hub are only sampled.
_FAR, _LIFT_ERROR = 3.5, (0.01, 0.12)
# The least share of the edges for which suspects are taken out.
_WORTH_REMOVING = 0.01


class NodeScores(NamedTuple):
    """Each array has a value for each node."""

    probability: Array
    #: How much each kind of evidence raises the log ratio above that of the average node.
    drivers: dict[str, Array]


def score_nodes(evidence: Evidence, rows: Array | None, rng: np.random.Generator) -> NodeScores:
    """`rows` are the nodes' embedded attributes.

    Random edges swamp the real nodes that have few of their own, and make those look false. So if
    the nodes that are not suspect have such edges too, only higher degrees show false nodes.
    """
    judge, A = _judge(evidence, rows, rng), evidence.describer.A
    scores = judge(0)
    if not are_worth_removing(A, scores.probability):
        return scores
    if _random_share(evidence.with_node_noise(scores.probability)) > _NOISY:
        scores = judge(_random_share(evidence))
    if (sides := evidence.describer.sides) is None or not are_worth_removing(A, scores.probability):
        return scores
    return _by_the_surer_side(evidence, sides, scores, rows, rng)


def are_worth_removing(A: csr_array, probability: Array) -> bool:
    """Whether the suspect nodes have enough of the edges to measure the graph again for."""
    return bool(np.diff(A.indptr) @ (probability > SUSPECT) >= _WORTH_REMOVING * A.nnz / 2)


def _random_share(evidence: Evidence) -> float:
    """The share of the fitted edges that is noise which reaches all nodes alike."""
    if not evidence.has_decoys:
        return 0.0
    describer = evidence.describer
    noise = Mixture.fit(describer.kinds, evidence.samples(), describer.sides is not None)
    return noise.share * (1 - noise.at_hubs)


def _by_the_surer_side(
    evidence: Evidence,
    sides: Array,
    first: NodeScores,
    rows: Array | None,
    rng: np.random.Generator,
) -> NodeScores:
    """In a two-mode graph, false nodes on one side make the other side's real nodes look false.

    So the side with the surer suspects is believed, and the other is judged again without those.
    """
    p = first.probability
    sure = np.bincount(sides, p * (p > SUSPECT), 2) / (np.bincount(sides, p > SUSPECT, 2) + 1e-9)
    believed = sides == sure.argmax()
    (i, j, _, _), gone = evidence.edges.pairs, believed & (p > SUSPECT)
    kept = ~(gone[i] | gone[j])
    edges = i[kept], j[kept], evidence.marks.weights[kept]
    rest = from_edges(len(p), *edges)
    if not (sides[edges[0]] != sides[edges[1]]).any():
        return first
    second = _judge(Evidence.of(rest, edges, rng, sides), rows, rng)(0)
    drivers = {k: np.where(believed, x, second.drivers.get(k, 0)) for k, x in first.drivers.items()}
    return NodeScores(np.where(believed, p, second.probability), drivers)


def _judge(
    evidence: Evidence, rows: Array | None, rng: np.random.Generator
) -> Callable[[float], NodeScores]:
    """A function from the share of random edges to the scores. Each side has its own model."""
    A = evidence.describer.A
    by_side, twins, decoys = bands_of(A, evidence.describer.sides, rng)
    kinds, features = describe_nodes(evidence, rows, twins, decoys, rng)
    marks, degree = evidence.marks_of_nodes(), np.diff(A.indptr)
    tail = _TAIL if len(by_side) == 1 else _TWO_MODE_TAIL

    def judge(random_share: float) -> NodeScores:
        probability = np.zeros(len(degree))
        drivers: dict[str, Array] = {}
        for bands, others in zip(by_side, by_side[::-1], strict=True):
            nodes = np.concatenate([band.nodes for band in bands])
            typical = np.array([np.median(degree[band.sample]) for band in bands])
            swamped = typical < _SWAMPED * random_share * degree[nodes].mean()
            p, parts = _score(bands, kinds, features, marks, tail, swamped)
            possible = sum(len(band.nodes) for band in others)
            no_choice = (degree[nodes] == 1) | (degree[nodes] > _NEARLY_ALL * possible)
            probability[nodes] = p[nodes] * np.where(no_choice, _UNDECIDED, 1)
            for kind, part in parts.items():
                driver = drivers.setdefault(kind, np.zeros(len(degree), np.float32))
                driver[nodes] = part[nodes] - part[nodes].mean()
        return NodeScores(probability, drivers)

    return judge


def _score(
    bands: Sequence[Band],
    kinds: Sequence[str],
    features: Array,
    marks: dict[str, Array],
    tail: float,
    swamped: Array,
) -> tuple[Array, dict[str, Array]]:
    """The probabilities, and what the attributes and each mark add to the log ratios."""
    sample = np.concatenate([band.sample for band in bands])
    decoys = np.hstack([band.decoys for band in bands])
    cases = [features.take(np.append(sample, each), axis=1) for each in decoys]
    is_decoy = np.arange(cases[0].shape[1]) >= len(sample)
    # Each band's decoys weigh as much as its nodes, so that the degree alone says nothing.
    weights = np.concatenate([np.full(band.size, len(band.sample) / band.size) for band in bands])
    closeness = features[CLOSENESS].sum(axis=0)
    belief = np.interp(max(_lead(band, closeness) for band in bands), _LEAD, [1e-3, 1])
    p = np.zeros(features.shape[1])
    resembles = _resemblance(bands, features[LIFTS])
    for ridge in _RIDGES:
        weight = np.append(1 - p[sample], weights)
        fit = partial(LogRatio.of_cases, y=is_decoy, weight=weight, ridge=ridge)
        models = in_threads(fit, cases)
        scores = np.array(in_threads(lambda model: model(features), models))
        fitted = BandShares.of(bands, scores, belief, tail, swamped)
        p = fitted.probability(np.zeros(len(p)), resembles)

    parts, added = {}, np.zeros(len(p))
    for kind, values in marks.items():
        score, share = np.log(p[sample] + 1e-9), p[sample].mean() + 1e-9
        if log_ratio := mark_evidence(partial(_columns, values), sample, score, share, False):
            parts[kind] = log_ratio(slice(None))
            # The ratio's mean over the nodes is 1, as that of any ratio of densities is.
            added[: values.shape[1]] += parts[kind] - np.log(np.exp(parts[kind][sample]).mean())
    if parts:
        p = fitted.probability(added, resembles)
    if "attributes" in kinds:
        parts["attributes"] = models[1].parts(features, np.equal(kinds, "attributes")[None])[0]
    return p, parts


def _resemblance(bands: Sequence[Band], lifts: Array) -> Array:
    """For each kind of decoy, near 0 where a node's partners have far more paths than a decoy's.

    Real hubs are too few to fit on, so the regression may miss that. Otherwise this is near 1.
    """
    found = np.ones((2, lifts.shape[1]))
    for band in bands:
        for row, decoys in zip(found, band.decoys, strict=True):
            centre, spread = lifts[:, decoys].mean(axis=1), lifts[:, decoys].std(axis=1)
            z = (lifts[:, band.nodes].T - centre) / (spread + _LIFT_ERROR[band.degree >= REACH])
            row[band.nodes] = ndtr(_FAR - z.max(axis=1)) + 1e-3
    return found


def _columns(values: Array, chosen: slice | Array) -> Array:
    return values[:, chosen]


def _lead(band: Band, closeness: Array) -> float:
    """A lower bound. In a random graph only the degrees tell nodes from decoys, and it is 0."""
    values, count = closeness[np.append(band.sample, band.decoys[1])], len(band.sample)
    error = np.sqrt((1 / count + 1 / band.size) / 12)
    return (auc(values, np.arange(len(values)) < count) - 0.5 - 2 * error) * (band.degree > 1)
