"""The noise measurer: each edge's probability of being false."""

from silencer.measurer.decoys import Decoys
from silencer.measurer.silenced import Measurer, Silenced

__all__ = ["Decoys", "Measurer", "Silenced"]
