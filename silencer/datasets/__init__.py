"""Named networks and generators."""

from silencer.datasets.named import NAMES, REAL_SUITE, load_dataset

__all__ = ["NAMES", "REAL_SUITE", "load_dataset"]
