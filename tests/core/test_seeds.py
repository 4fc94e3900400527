import numpy as np
import pytest

from silencer import InputError
from silencer.core.seeds import as_seed


@pytest.mark.parametrize("number", [0, 7, np.int64(7), 2**70])
def test_a_whole_number_is_its_own_seed(number):
    assert as_seed(number) == number
    assert type(as_seed(number)) is int


@pytest.mark.parametrize("kind", [np.random.RandomState, np.random.default_rng])
def test_a_generator_gives_its_next_draw(kind):
    generator = kind(3)
    first, second = as_seed(generator), as_seed(generator)
    assert first != second
    assert first == as_seed(kind(3))


def test_none_gives_a_new_seed_each_time():
    assert len({as_seed(None) for _ in range(5)}) > 1


@pytest.mark.parametrize("bad", [-1, 1.5, "3", [1]])
def test_anything_else_is_refused(bad):
    with pytest.raises(InputError, match="whole number"):
        as_seed(bad)
