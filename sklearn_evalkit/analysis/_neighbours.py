"""Whether neighbouring rows err alike, where nothing says that they belong together."""

import weakref
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, ndtri

from .._validation import Array
from ..evaluation import ModelRecord, Record
from ..metrics import divide

_LEVEL = 0.001
#: More rows or models than these would show nothing that these do not.
_MOST_ROWS, _MOST_MODELS = 20_000, 5
_AS_GOOD_AS_SORTED = 0.98
_ROUNDING = 1e-9


class _Errors(NamedTuple):
    """A model's, for each tested row, in the order of the rows within each class."""

    label: Array
    #: What the model said, of which a file may have been sorted.
    said: Array
    loss: Array
    #: How many standard errors more alike than by chance the neighbours' losses are.
    likeness: float


_known: "weakref.WeakKeyDictionary[ModelRecord, _Errors]" = weakref.WeakKeyDictionary()


def neighbours_err_alike(record: Record) -> bool:
    """Not if the rows are in the order of the target, or of what some model said."""
    names = record.fitted_names[:_MOST_MODELS]
    least = -ndtri(_LEVEL / max(len(names), 1))
    if not any(_errors_of(record, name).likeness > least for name in names):
        return False
    y = record.target.y[:_MOST_ROWS]
    if record.target.classes is None and _is_sorted(y, np.zeros(len(y))):
        return False
    errors = (_errors_of(record, name) for name in record.fitted_names)
    return not any(_is_sorted(v, each.label) for each in errors for v in (each.said, each.loss))


def folds_follow_row_order(record: Record) -> bool:
    """Whether random splits were meant, but these take each class's rows as they come."""
    design, target, rows = record.design, record.target, record.splits.test.values
    if design.kind != "k_fold" or design.n_repeats > 1 or target.clusters is not None:
        return False
    y = np.zeros(len(rows)) if target.classes is None else target.y[rows]
    return all((np.diff(rows[y == label]) > 0).all() for label in np.unique(y))


def folds_differ(record: Record) -> bool:
    """Whether the target differs between the folds by more than chance allows.

    This is the analysis of variance, with the variance of all the rows. Classes are 0/1 targets.
    """
    test, target = record.splits.test, record.target
    y = target.y[test.values] if target.classes is None else target.y[test.values] > 0
    sizes = test.sizes[test.sizes > 0]
    between = np.square(np.add.reduceat(y - y.mean(), sizes.cumsum() - sizes)) @ (1 / sizes)
    return bool(chdtrc(len(sizes) - 1, divide(between, y.var())) < _LEVEL)


def _errors_of(record: Record, name: str) -> _Errors:
    model = record.models[name]
    if model not in _known:
        _known[model] = _measure(record, name)
    return _known[model]


def _measure(record: Record, name: str) -> _Errors:
    target, test = record.target, record.splits.test
    places = np.flatnonzero(test.values < _MOST_ROWS)
    split = np.searchsorted(test.offsets, places, side="right") - 1
    places, split = (each[record.usable(name)[split]] for each in (places, split))
    rows = test.values[places]
    said, loss = _said_and_loss(record, name, places, target.y[rows])
    n_rows, k = min(len(target.y), _MOST_ROWS), 1 if target.classes is None else len(target.classes)
    label = target.y[:n_rows].astype(np.intp) if k > 1 else np.zeros(n_rows, dtype=np.intp)
    # Neighbours in one fold share the luck of its fit, which is no likeness of their own.
    cell = split * (not record.design.one_row_tests) * k + label[rows]
    gaps = loss - divide(np.bincount(cell, loss), np.bincount(cell))[cell]
    gaps[np.abs(gaps) <= _ROUNDING * np.abs(loss)] = 0
    times = np.bincount(rows, minlength=n_rows)
    order = np.flatnonzero(times)[label[times > 0].argsort(kind="stable")]
    said, loss, gaps = (
        np.bincount(rows, v, n_rows)[order] / times[order] for v in (said, loss, gaps)
    )
    products = gaps[1:] * gaps[:-1] * (np.diff(label[order]) == 0)
    # Measured against their own size, a few wild products prove nothing.
    likeness = float(divide(products.sum(), float(np.linalg.norm(products))))
    return _Errors(label[order], said, loss, likeness)


def _said_and_loss(record: Record, name: str, places: Array, y: Array) -> tuple[Array, Array]:
    stored = record.responses(name, "test")
    if record.target.scores:
        score = next(iter(stored.values()))[places]
        return score, score
    if record.target.classes is None:
        return stored["predict"][places], np.abs(stored["predict"][places] - y)
    if "predict_proba" in stored:
        proba = stored["predict_proba"][places]
        return proba.max(axis=1), 1.0 - proba[np.arange(len(y)), y]
    if "decision_function" in stored and stored["decision_function"].ndim == 1:
        margin = stored["decision_function"][places].astype(np.float64)
        return np.abs(margin), margin * (1 - 2.0 * y)
    return 1.0 * stored["predict"][places], 1.0 * (stored["predict"][places] != y)


def _is_sorted(values: Array, label: Array) -> bool:
    """Within each class, one way or the other."""

    def runs_one_way(own: Array) -> bool:
        steps, places = np.diff(own), np.arange(len(own))
        if (steps >= 0).all() or (steps <= 0).all():
            return True
        ranks = np.unique(own, return_inverse=True)[1]
        return bool(abs(np.corrcoef(ranks, places)[0, 1]) > _AS_GOOD_AS_SORTED)

    of_classes = np.split(values, np.flatnonzero(np.diff(label)) + 1)
    return any(map(np.ptp, of_classes)) and all(map(runs_one_way, of_classes))
