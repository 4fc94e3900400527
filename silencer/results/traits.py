"""The attributes that set each community apart from the other nodes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import rel_entr

from silencer.core.adjacency import Array
from silencer.core.wording import and_more

_NAMED_TRAITS = 4
_SMALLEST_COMMUNITY = 3
# The chance that attributes which are unrelated to the communities give any of them a trait.
_FALSE_ALARMS = 0.05
# A trait must also be large enough to matter. A number is this many standard deviations off, and
# a word or a category is more common by this share of the nodes and has this many times the odds.
_LEAST_SHIFT, _LEAST_GAP, _LEAST_ODDS = 0.5, 0.1, 3.0


class Trait(NamedTuple):
    name: str
    #: How many members have it, as in "18 of 20". A number is high or low, and has no count.
    share: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.share})" if self.share else self.name


def in_words(traits: Sequence[Trait]) -> str:
    return and_more(traits, _NAMED_TRAITS)


def distinctive(
    attributes: csr_array | Array, names: Sequence[str] | None, labels: Array
) -> dict[int, list[Trait]]:
    """For each label from 0 up, the attributes that set its nodes apart, the clearest first.

    A column of zeros and positive values is something that a node has or lacks, and is given by
    its name. Any other is a number, and is given as "high age" or "low age". Nodes of which
    nothing is known take no part. Without `names`, columns are numbered from 0.
    """
    X = csr_array(attributes, dtype=np.float64)
    known = abs(X).sum(axis=1) > 0
    X = X if known.all() else X[known]
    groups, member = np.unique(labels, return_inverse=True)
    traits: dict[int, list[Trait]] = {int(label): [] for label in groups if label >= 0}
    n, d = X.shape
    if n == 0:
        return traits
    members = csr_array((np.ones(n), (member[known], np.arange(n))), (len(groups), n))
    is_number = X.min(axis=0).toarray() != 0
    X = csr_array((np.where(is_number[X.indices], X.data, X.data > 0), X.indices, X.indptr), (n, d))

    sums, sizes = (members @ X).tocoo(), members.sum(axis=1)
    compared = (groups >= 0) & (sizes >= _SMALLEST_COMMUNITY) & (sizes < n)
    group, column, total = (part[compared[sums.row]] for part in (*sums.coords, sums.data))
    size, mean = sizes[group], X.sum(axis=0) / n
    variance = np.maximum((X * X).sum(axis=0) / n - mean**2, 1e-12 * mean**2 + 1e-300)
    inside, outside = total / size, (n * mean[column] - total) / (n - size)
    evidence = np.where(
        is_number[column],
        _evidence_of_shift((inside - outside) / np.sqrt(variance[column]), size, n),
        _evidence_of_excess(inside, outside, size, n),
    )

    found = np.flatnonzero(evidence > np.log(d * max(compared.sum(), 1) / _FALSE_ALARMS))
    found = found[np.lexsort((column[found], -evidence[found], group[found]))]
    for at in found:
        name = f"attribute {column[at]}" if names is None else str(names[column[at]])
        if is_number[column[at]]:
            trait = Trait(f"{'high' if inside[at] > outside[at] else 'low'} {name}")
        else:
            trait = Trait(name, f"{total[at]:,.0f} of {size[at]:,.0f}")
        traits[int(groups[group[at]])].append(trait)
    return traits


def _evidence_of_shift(shift: Array, size: Array, n: int) -> Array:
    """The log-likelihood ratio of two means against one, or 0 where they hardly differ."""
    return np.where(abs(shift) >= _LEAST_SHIFT, shift**2 * size * (n - size) / (2 * n), 0)


def _evidence_of_excess(inside: Array, outside: Array, size: Array, n: int) -> Array:
    """The log-likelihood ratio of two shares against one, or 0 without a clear excess inside."""
    inside, outside = inside.clip(0, 1), outside.clip(0, 1)
    overall = (size * inside + (n - size) * outside) / n

    def divergence(share: Array) -> Array:
        return rel_entr(share, overall) + rel_entr(1 - share, 1 - overall)

    clear = inside - outside >= _LEAST_GAP
    clear &= inside * (1 - outside) >= _LEAST_ODDS * outside * (1 - inside)
    return np.where(clear, size * divergence(inside) + (n - size) * divergence(outside), 0)
