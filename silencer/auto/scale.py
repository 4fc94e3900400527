"""The partitions that the runs found at one resolution."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from silencer.auto.agreement import agreement
from silencer.core.adjacency import Array


class Figures(NamedTuple):
    """Those of one partition, as `Scale` describes them."""

    prediction: float
    concentration: float
    communities: float
    effective: float


@dataclass(frozen=True, eq=False)
class Scale:
    """The figures are means over the runs."""

    resolution: float
    runs: Sequence[Array]
    #: The agreement between one run and the next.
    stability: float
    #: The share of the average node's hidden edges inside its community, less what chance gives.
    prediction: float
    #: The chance that two nodes share a community.
    concentration: float
    #: The number of communities, and of equal ones whose shares of the mass have their entropy.
    count: float
    effective: float

    @classmethod
    def of(cls, resolution: float, partitions: Sequence[tuple[Array, Figures]]) -> "Scale":
        runs, figures = zip(*partitions, strict=True)
        return cls(float(resolution), runs, stability(runs), *np.mean(figures, axis=0))


def stability(runs: Sequence[Array]) -> float:
    return float(np.mean([agreement(*pair) for pair in pairwise(runs)]))
