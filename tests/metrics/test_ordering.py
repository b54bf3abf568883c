"""The quick paths against NumPy's own."""

import numpy as np
import pytest

from sklearn_evalkit.metrics._ordering import order_of, search

rng = np.random.default_rng(0)
NOISE = rng.normal(size=5000)
VALUES = {
    "plain": NOISE,
    "positive": np.exp(NOISE),
    "ties and both zeros": NOISE.round(0),
    "one zero of each sign": np.append(NOISE, [0.0, -0.0]),
    "last bits": 1 + rng.integers(50, size=5000) * 2.0**-52,
    "negative last bits": -1 - rng.integers(9000, size=5000) * 2.0**-52,
    "a few close": np.append(NOISE, np.nextafter(NOISE[:50], -9)),
    "float32": NOISE.astype(np.float32),
    "strided": np.column_stack([NOISE, NOISE])[:, 1],
    "huge": NOISE * 1e307,
    "tiny": NOISE * 1e-310,
    "integers": rng.integers(-9, 9, 5000),
}


@pytest.mark.parametrize("values", VALUES.values(), ids=VALUES)
def test_order(values):
    order, is_new = order_of(values)
    _, starts = np.unique(np.sort(values), return_index=True)
    assert (values[order] == np.sort(values)).all()
    assert np.array_equal(np.flatnonzero(is_new), starts)
    assert len(set(order)) == len(values)


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("values", VALUES.values(), ids=VALUES)
def test_search(values, side):
    inner = np.sort(values[:99].astype(float))
    for edges in (inner, np.concatenate([[-np.inf] * 2, inner, [np.inf]]), inner[:1]):
        assert (search(edges, values, side) == edges.searchsorted(values, side)).all()
