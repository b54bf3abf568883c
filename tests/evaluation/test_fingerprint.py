"""What a user's code reads is part of its key; what it logs is not."""

import threading
from types import ModuleType

import numpy as np
import pytest

from sklearn_evalkit.evaluation._fingerprint import fingerprint


def defined(source, **scope):
    exec(source, scope := {"__name__": "__main__", **scope})
    return scope["mine"]


def settings(value):
    module = ModuleType("settings")
    module.power = value
    return module


@pytest.mark.parametrize(
    ("source", "make"),
    [
        ("mine = lambda X: X[:, given]", lambda value: [0, value]),
        ("mine = lambda X: X ** given", np.int64),
        ("mine = lambda X: X ** given['power']", lambda value: {"power": value}),
        ("mine = lambda X: [row ** given for row in X]", int),
        ("mine = lambda X: X ** given.power", settings),
        ("helper = lambda X: X ** given\nmine = lambda X: helper(X)", int),
        ("class mine:\n  power = given", int),
        ("class mine:\n  def fit(self): self.given = given", lambda value: [value]),
        ("class mine:\n  @property\n  def power(self): return given", int),
        ("class mine:\n  @staticmethod\n  def power(): return given", int),
    ],
)
def test_what_is_read_counts(source, make):
    first, again, other = (fingerprint(defined(source, given=make(each))) for each in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    "statement",
    [
        "log.append(1)",
        "calls['fit'] += 1",
        "mine.n_fits += 1",
        "type(self).n_fits += 1",
        "global total; total += 1",
        "lock.locked()",
    ],
)
def test_what_is_logged_does_not(statement):
    source = f"class mine:\n  n_fits = 0\n  def fit(self):\n    {statement}"
    mine = defined(source, log=[], calls={"fit": 0}, total=0, lock=threading.Lock())
    before = fingerprint(mine)
    mine().fit()
    assert fingerprint(mine) == before
