import numpy as np
import pytest

from sparring.jit.kernels import compiled
from sparring.jit.simd import Lanes, if_positive, load, store, total, zeros


def every_operation(lanes, rows):
    first, second = load(lanes, rows, 0), load(lanes, rows, 1)
    sums = zeros(lanes)
    sums += (first - second) * 2 + 0.5 * abs(first) / (abs(second) + 1.0)
    store(rows, 2, if_positive(sums, sums, -1.0))
    return total(sums)


@pytest.mark.parametrize("width", [3, 32])
def test_compiled_rows_give_what_numpy_gives(width):
    plain = np.random.default_rng(1).normal(size=(4, width)).astype(np.float32)
    rows, untouched = plain.copy(), plain[3].copy()
    found = compiled(every_operation, Lanes(width), purpose="a test")(rows)
    assert found == pytest.approx(every_operation(Lanes(width), plain), abs=1e-4)
    assert rows == pytest.approx(plain, abs=1e-5)
    assert (rows[3] == untouched).all()
