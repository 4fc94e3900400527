"""Observed cases as a mixture of true ones and noise, where decoys show what the noise is like.

A case is a column of features, so this serves edges and anything else that has decoys.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress

import numpy as np

from silencer.compute.threads import in_threads
from silencer.core.adjacency import Array
from silencer.measurer.regression import LogRatio
from silencer.measurer.shares import noise_shares

#: Fewer decoys of a kind than this do not show what noise is like.
FEWEST_DECOYS = 40
# One kind of evidence is clearly better than another if its AUC is this much higher.
_CLEARLY_AHEAD = 0.05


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
    #: The AUC, less one half, with which the cases are told from the decoys drawn by degree.
    lead: float

    @classmethod
    def fit(cls, kinds: Sequence[str], samples: Sequence[Array], two_mode: bool) -> "Mixture":
        """From the observed cases, the uniform decoys and those by degree: a row per feature."""
        models = in_threads(partial(LogRatio.learn, samples[0]), samples[1:])
        observed, uniform, by_degree = (np.array([model(x) for model in models]) for x in samples)
        return cls(kinds, models, *noise_shares(observed, uniform, by_degree, two_mode))

    @property
    def neutral(self) -> float:
        """The sum of the `log_ratios` of a case that is as likely among the noise as overall."""
        return -np.interp(self.at_hubs, [0, 1], [model.intercept for model in self.models])

    def log_ratios(self, features: Array) -> dict[str, Array]:
        """What each kind of evidence adds to log p(features | noise) / p(features | observed)."""
        kinds = list(dict.fromkeys(self.kinds))
        members = np.equal.outer(kinds, self.kinds)
        uniform, by_degree = (model.parts(features, members) for model in self.models)
        mixed = (1 - self.at_hubs) * uniform + self.at_hubs * by_degree
        return dict(zip(kinds, mixed, strict=True))


class AttributedMixture:
    """Serves as a `Mixture`, and has one for the graph's structure and one for the attributes.

    One model of both finds too little noise. False edges that were placed on purpose differ from
    decoys in their paths and degrees, so it takes them for true whatever their attributes say.

    The first feature of the kind "attributes" is NaN for a case whose attributes are unknown.
    """

    def __init__(self, kinds: Sequence[str], samples: Sequence[Array], two_mode: bool) -> None:
        self._rows = rows = np.equal(kinds, "attributes")
        self._structure = structure = Mixture.fit(
            list(compress(kinds, ~rows)), [x[~rows] for x in samples], two_mode
        )
        self.share, self.at_hubs = structure.share, structure.at_hubs
        self._attributes: Mixture | None = None
        #: From 0 if the structure is clearly the better evidence, to 1 if the attributes are.
        self.lean = 0.0

        known = [x[rows][:, ~np.isnan(x[rows][0])] for x in samples]
        coverage = known[0].shape[1] / samples[0].shape[1]
        if not coverage or min(x.shape[1] for x in known[1:]) < FEWEST_DECOYS:
            return
        self._attributes = Mixture.fit(list(compress(kinds, rows)), known, two_mode)
        ahead = coverage * self._attributes.lead - structure.lead
        self.lean = float(np.interp(ahead, [-_CLEARLY_AHEAD, _CLEARLY_AHEAD], [0, 1]))
        # The attributes may reveal more noise, but never lower what the structure shows.
        self.share = max(structure.share, self.lean * self._attributes.share)

    def log_ratios(self, features: Array) -> dict[str, Array]:
        """The two kinds of evidence partly say the same, so the worse one counts half."""
        parts = self._structure.log_ratios(features[~self._rows])
        if self._attributes is None:
            return parts
        (alike,) = self._attributes.log_ratios(features[self._rows]).values()
        alike[np.isnan(alike)] = self._attributes.neutral
        parts = {kind: (1 - self.lean / 2) * part for kind, part in parts.items()}
        return parts | {"attributes": (1 + self.lean) / 2 * alike}
