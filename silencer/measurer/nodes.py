"""Each node's probability of being false, from how much its partners look like random nodes.

As for edges, that is π · p(x | decoy) / p(x | node). But a node with many partners shows clearly
what it is, and one with two hardly at all. So nodes are compared with decoys of their own degree,
in bands of an octave, and each band has its own share π. ``docs/nodes.md`` explains the rest.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from silencer.compute.threads import in_threads
from silencer.core.adjacency import Array
from silencer.core.graph import from_edges
from silencer.core.metrics import auc
from silencer.measurer.bands import Band, bands_of
from silencer.measurer.evidence import SUSPECT, Evidence
from silencer.measurer.marks import mark_evidence
from silencer.measurer.mixture import Mixture
from silencer.measurer.partners import CLOSENESS, LIFTS, describe_nodes
from silencer.measurer.paths import REACH
from silencer.measurer.regression import LogRatio
from silencer.measurer.shares import calibration, saturated

# The first fit has the false nodes among its real ones, and the second weighs them down.
_RIDGES = 10.0, 2.0
# Decoys with many partners score nearly alike. A false node differs from them a little more than
# that, as it is part of the graph, so at these degrees their spread is at least this.
_LEAST_SPREAD = (16, 48), (0.8, 1.3)
# In spreads below the decoys' median: a node above the first bound looks like a decoy, and one
# below the second is clearly real.
_LIKE_DECOYS, _CLEARLY_REAL = 1.5, 3.0
# The real nodes between those bounds have a tail above the first. It holds this many times as many.
# It is longer in a two-mode graph, where there are all grades from special words to common ones.
_TAIL, _TWO_MODE_TAIL = 0.8, 1.3
# Each of these pairs is where a share begins to be believed, and where it is believed in full.
# The share of the real nodes that is clearly real:
_POWER = 0.5, 0.8
# the degree, for a band's own share;
_DEGREE = 4, 12
# the number of nodes like decoys drawn by degree, as a few of the largest real hubs always are;
_MANY = 5, 12
# and the AUC, less one half, with which the closeness of the partners tells nodes from decoys.
_LEAD = 0.04, 0.14
# False nodes are a minority. The members of a community that fills most of the graph have random
# partners too, so belief ends as the nodes like decoys come to hold this share of the edges' ends.
_MINORITY = 0.3, 0.45
# There chance alone makes some look like decoys and others not quite. So it also ends as this share
# of the ends comes to belong to well-connected nodes that are not clearly real.
_UNCLEAR = 0.6, 0.8
# This share of false nodes is assumed on top of the measured one.
_PRIOR = 0.003
# A node is never suspect if it has one partner, or this share of all that it could have.
_NEARLY_ALL, _UNDECIDED = 0.8, 0.45
# Random edges swamp real nodes if they are over this share of the edges among the unsuspected, and
# then up to this many times as many partners as they give the average node.
_NOISY, _SWAMPED = 0.16, 3
# Paths are far more than a decoy's from this many standard deviations on. Those are widened by the
# first of these two, or by the second where the paths of a hub are only sampled.
_FAR, _LIFT_ERROR = 3.5, (0.01, 0.12)
#: Suspects with a smaller share of the edges are not worth measuring the graph again for.
WORTH_REMOVING = 0.01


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

    def are_few(scores: NodeScores) -> bool:
        return np.diff(A.indptr) @ (scores.probability > SUSPECT) < WORTH_REMOVING * A.nnz / 2

    if are_few(scores := judge(0)):
        return scores
    if _random_share(evidence.with_node_noise(scores.probability)) > _NOISY:
        scores = judge(_random_share(evidence))
    if (sides := evidence.describer.sides) is None or are_few(scores):
        return scores
    return _by_the_surer_side(evidence, sides, scores, rows, rng)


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
        fitted = _Fitted.of(bands, scores, belief, tail, swamped)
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


@dataclass(frozen=True, eq=False)
class _Fitted:
    """The shares of false nodes. Each array has a row for each of the two kinds of decoy."""

    bands: Sequence[Band]
    #: The log ratios of the nodes, and the same in spreads above the median of their band's decoys.
    scores: Array
    standard: Array
    #: A column per band, as far as it shows a share of its own; and the share that all have.
    own: Array
    common: Array

    @classmethod
    def of(
        cls, bands: Sequence[Band], scores: Array, belief: float, tail: float, swamped: Array
    ) -> "_Fitted":
        """A band that is `swamped` by random edges is taken to have no false nodes."""
        standard, (shares, power) = np.zeros_like(scores), np.empty((2, 2, len(bands)))
        for b, band in enumerate(bands):
            decoys = np.take_along_axis(scores, band.decoys, axis=1)
            centre = np.median(decoys, axis=1, keepdims=True)
            spread = decoys.std(axis=1, keepdims=True).clip(np.interp(band.degree, *_LEAST_SPREAD))
            standard[:, band.nodes] = z = (scores[:, band.nodes] - centre) / spread
            room = _excess((decoys - centre) / spread, tail).clip(0.3)
            shares[:, b] = (_excess(z, tail) / room).clip(0, 1)
            real = len(band.nodes) * (1 - shares[:, b]).clip(0.5) + 3
            power[:, b] = (z < -_CLEARLY_REAL).sum(axis=1) / real

        degree, count = np.array([(band.degree, len(band.nodes)) for band in bands]).T
        shares[:, swamped] = 0
        # A band may hold only false nodes. Real ones would show at least as clearly there as with
        # fewer partners, and nearly as clearly as in the next band.
        best = power.max(axis=0) * (degree > 2)
        best = np.maximum(best, np.append(best[1:], 0) * (degree > _DEGREE[0]))
        trust = np.interp(np.maximum.accumulate(best), _POWER, [0, 1])
        weights = trust * count * (degree.clip(0, 16) / 8) ** 2 + 1e-9
        # The median keeps one band of false hubs from raising the share of all the others.
        order = np.argsort(shares, axis=1)
        middle = (weights[order].cumsum(axis=1) < weights.sum() / 2).sum(axis=1)
        median = shares[[0, 1], order[[0, 1], middle]]
        common = np.minimum(shares @ weights / (weights.sum() + 10), 2 * median) + _PRIOR
        own = shares * trust * np.interp(degree, _DEGREE, [0, 1])
        own[1] *= np.interp(shares[1] * count, _MANY, [0, 1])
        ends = count * degree
        belief *= np.interp(shares.max(axis=0) @ ends / ends.sum(), _MINORITY, [1, 1e-3])
        unclear = [(standard[:, band.nodes].max(axis=0) > -_CLEARLY_REAL).mean() for band in bands]
        belief *= np.interp(
            unclear @ (ends * (degree >= _DEGREE[1])) / ends.sum(), _UNCLEAR, [1, 1e-3]
        )
        return cls(bands, scores, standard, belief * own, belief * common)

    def probability(self, added: Array, resembles: Array) -> Array:
        """With evidence `added` to the log ratios, and as far as a node `resembles` the decoys."""
        p = np.zeros(len(added))
        for band, own in zip(self.bands, self.own.T, strict=True):
            mix, nodes = np.maximum(own, self.common), band.nodes
            by_kind = np.log(mix / mix.sum())[:, None] + self.scores[:, nodes] + added[nodes]
            scores = np.logaddexp(*by_kind)
            p[nodes] = saturated(scores + np.log(self.common.max()))
            if own.any():
                # A share that is too high must not be made up with nodes that are clearly real.
                fits = ndtr(self.standard[:, nodes].max(axis=0) + _CLEARLY_REAL)
                p[nodes] = np.maximum(p[nodes], calibration(scores, own.max())(scores) * fits)
            p[nodes] *= (np.exp(by_kind - scores) * resembles[:, nodes]).sum(axis=0).clip(0, 1)
        return p


def _excess(z: Array, tail: float) -> Array:
    """The share of each row that looks like decoys, less what is only the real nodes' tail."""
    like = z > -_LIKE_DECOYS
    return like.mean(axis=1) - tail * ((z > -_CLEARLY_REAL) & ~like).mean(axis=1)
