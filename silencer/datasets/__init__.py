"""Named networks and generators."""

from silencer.datasets.named import NAMES, load_dataset

__all__ = ["NAMES", "load_dataset"]
