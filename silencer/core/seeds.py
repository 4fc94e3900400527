"""Independent random streams from one seed."""

from numbers import Integral

import numpy as np

from silencer.core.errors import require


def stream(seed: int, name: str) -> np.random.Generator:
    """The generator that `seed` gives to the part called `name`, whatever other parts draw."""
    require(
        isinstance(seed, Integral) and seed >= 0,
        f"the seed must be a whole number from 0 up, not {seed!r}",
    )
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=tuple(name.encode())))
