"""Independent random streams from one seed."""

from numbers import Integral
from typing import TypeAlias

import numpy as np

from silencer.core.errors import require

#: What a public function takes as `random_state`.
RandomState: TypeAlias = int | np.integer | np.random.RandomState | np.random.Generator | None


def as_seed(random_state: RandomState) -> int:
    """The seed that `random_state` stands for.

    A whole number is its own seed, and a generator gives one draw. None gives a new seed each
    time, from the operating system and not from NumPy's global generator.
    """
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    if random_state is None or isinstance(random_state, np.random.Generator):
        return int(np.random.default_rng(random_state).integers(2**31))
    _check(random_state)
    return int(random_state)


def stream(seed: int, name: str) -> np.random.Generator:
    """The generator that `seed` gives to the part called `name`, whatever other parts draw."""
    _check(seed)
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=tuple(name.encode())))


def _check(seed: object) -> None:
    require(
        isinstance(seed, Integral) and int(seed) >= 0,
        f"the seed must be a whole number from 0 up, not {seed!r}",
    )
