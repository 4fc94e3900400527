"""The noise measurer: each edge's probability of being false."""

from silencer.measurer.decoys import Decoys
from silencer.measurer.sides import infer_sides
from silencer.measurer.silencing import Measurer

__all__ = ["Decoys", "Measurer", "infer_sides"]
