import numpy as np

from sparring.core.random import combine, stream, uniform
from sparring.jit.kernels import compiled


def draw(source, out):
    for index in range(out.size):
        out[index] = uniform(source)
    return combine(-5, 7)


def test_it_is_splitmix64():
    assert uniform(np.zeros(1, np.uint64)) == (0xE220A8397B1DCDAF >> 11) / 2**53


def test_compiled_and_uncompiled_numbers_are_the_same():
    fast, slow = np.zeros(1000), np.zeros(1000)
    assert compiled(draw, purpose="a test")(stream(3), fast) == draw(stream(3), slow)
    assert fast.tolist() == slow.tolist()
    assert 0.45 < fast.mean() < 0.55
