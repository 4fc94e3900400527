"""The noise measurer: each edge's probability of being false."""

from silencer.measurer.decoys import Decoys
from silencer.measurer.silencing import Measurer

__all__ = ["Decoys", "Measurer"]
