"""Makes the checkout's top-level ``baselines/`` importable as ``silencer.baselines``.

A wheel holds that folder inside the package and leaves this file out.
"""

from pathlib import Path

__path__ = [str(Path(__file__).parent.parent / "baselines")]
