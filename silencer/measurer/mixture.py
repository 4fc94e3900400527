"""Observed cases as a mixture of true ones and noise, where decoys show what the noise is like.

A case is a column of features, so this serves edges and anything else that has decoys.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from silencer.compute.threads import in_threads
from silencer.core.adjacency import Array
from silencer.measurer.regression import LogRatio
from silencer.measurer.shares import noise_shares


@dataclass(frozen=True, eq=False)
class Mixture:
    """How much noise there is, and how much each case looks like it."""

    #: The kind of evidence that each feature is.
    kinds: Sequence[str]
    #: Against the uniform decoys, and against those drawn by degree.
    models: Sequence[LogRatio]
    #: The share of the cases that is noise, and how far it gathers at hubs, from 0 to 1.
    share: float
    at_hubs: float

    @classmethod
    def fit(
        cls, kinds: Sequence[str], observed: Array, uniform: Array, by_degree: Array
    ) -> "Mixture":
        """From three samples, each with a row per feature."""
        models = in_threads(partial(LogRatio.learn, observed), [uniform, by_degree])
        scores = (np.array([model(x) for model in models]) for x in (observed, uniform, by_degree))
        return cls(kinds, models, *noise_shares(*scores))

    def log_ratios(self, features: Array) -> dict[str, Array]:
        """What each kind of evidence adds to log p(features | noise) / p(features | observed)."""
        kinds = list(dict.fromkeys(self.kinds))
        members = np.equal.outer(kinds, self.kinds)
        uniform, by_degree = (model.parts(features, members) for model in self.models)
        mixed = (1 - self.at_hubs) * uniform + self.at_hubs * by_degree
        return dict(zip(kinds, mixed, strict=True))
