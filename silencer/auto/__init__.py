"""The detector that needs no tuning. ``docs/auto.md`` explains its design."""

from silencer.auto.detector import Auto

__all__ = ["Auto"]
