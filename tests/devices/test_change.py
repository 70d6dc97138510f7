import numpy as np

from sparring.devices.vision.change import evidence

GROUPS = np.arange(64) % 2


def patches(seed, gain=1.0):
    return (
        gain * (100 + 60 * GROUPS[:, None, None, None]) + np.random.default_rng(seed).normal(0, 1, (64, 6, 6, 3))
    ).round()


def test_only_the_changed_square_stands_out_when_the_light_dims():
    now = patches(1, 0.8)
    now[20, 1:5, 1:5] -= 20
    changed, _ = evidence(now, patches(2), GROUPS)
    assert np.flatnonzero(changed > 0).tolist() == [20]


def test_nothing_is_concluded_when_everything_has_changed():
    changed, calm = evidence(np.random.default_rng(1).integers(0, 256, (64, 6, 6, 3)), patches(2), GROUPS)
    assert (abs(changed).max(), calm.max()) == (0, 0)
