"""What a few calls on made-up rows show about a function that we know nothing of."""

import math
from dataclasses import replace

import numpy as np

from ..._validation import Array
from ._base import Batch, Kernel

_MOST_CONSTANTS = 5
_MADE_UP_ROWS = 60
#: A quantile with fewer rows than this beyond it has no 95% limit among them.
_EXTREME_ROWS, _MOST_ROWS_OF_A_TAIL = 3, 3000
#: scikit-learn divides by 2e-16 in place of zero.
_AS_GOOD_AS_INFINITE = 1e9


def _value(
    kernel: Kernel, y: Array, method: str, response: Array, rows: Array | None = None
) -> float:
    """``rows`` are the places in the data set, for a function with an option for each row."""
    batch = replace(Batch.single(y, method, response, None), rows=rows)
    try:
        return float(kernel.measure(batch).values[0])
    except Exception:  # the function is the user's, and owes nothing to made-up rows
        return math.nan


def _made_up_classes(n_classes: int) -> tuple[Array, Array]:
    """True and predicted codes. Neighbouring classes differ in size and in their errors."""
    codes = np.arange(n_classes)
    right, wrong = codes.repeat(17 - 7 * (codes % 3)), codes.repeat(2 + 3 * (codes % 3))
    copies = max(10 // n_classes, 1)  # enough rows for a metric of the top few in a hundred
    y, predicted = np.append(right, wrong), np.append(right, (wrong + 1) % n_classes)
    return np.tile(y, copies), np.tile(predicted, copies)


def value_on_guesses(kernel: Kernel, n_classes: int, n_rows: int) -> float:
    """On rows that hold every kind of error, each another number of times."""
    y, predicted = np.random.default_rng(0).integers(n_classes, size=(2, 40 * n_classes))
    methods = getattr(kernel, "methods", ("predict",))
    method = "predict_proba" if "predict_proba" in methods else methods[0]
    response = _response(predicted, n_classes, method, doubt=0.45)
    return _value(kernel, y, method, response, np.arange(len(y)) % n_rows)


def is_symmetric(kernel: Kernel, method: str) -> bool:
    """Whether a metric of two classes' scores is seen to be the same for either class."""
    y, predicted = _made_up_classes(2)
    value = _value(kernel, y, method, _response(predicted, 2, method, doubt=0.45))
    traded = _value(kernel, 1 - y, method, _response(1 - predicted, 2, method, doubt=0.45))
    return math.isclose(value, traded)


def direction(kernel: Kernel, method: str, y: Array, classes: Array | None) -> int:
    """1 if perfect predictions are seen to score highest, -1 if lowest, and else 0.

    Errors of every kind must agree, so a bias or a share flagged has no direction.
    """
    if classes is None:
        y = np.sort(y[:: math.ceil(len(y) / 200)])
        responses = [y, y[::-1], (y + y[0]) / 2, (y + y[-1]) / 2]
    else:
        k = len(classes)
        y = _made_up_classes(k)[0]
        constants = [np.full_like(y, code) for code in range(min(k, _MOST_CONSTANTS))]
        responses = [_response(each, k, method) for each in (y, (y + 1) % k, *constants)]
    perfect, wrong, *others = (_value(kernel, y, method, each) for each in responses)
    if math.isnan(perfect - wrong) or math.isclose(perfect, wrong, abs_tol=1e-12):
        return 0
    sign = 1 if perfect > wrong else -1
    return 0 if any(sign * (other - perfect) > 1e-12 for other in others) else sign


def bounds_of_values(kernel: Kernel, y: Array) -> tuple[float, float]:
    """A regression's metric is bounded by the value of perfect predictions, if that is 0 or 1."""
    rows = np.linspace(0, len(y) - 1, _MADE_UP_ROWS).astype(np.intp)
    perfect, way = (
        _value(kernel, y[rows], "predict", y[rows], rows),
        direction(kernel, "predict", y, None),
    )
    if perfect not in (0, 1) or not way:
        return -np.inf, np.inf
    return (-np.inf, perfect) if way > 0 else (perfect, np.inf)


def open_side(kernel: Kernel, y: Array) -> int:
    """1 if a regression's metric is a maximum over the rows, -1 if a minimum, and else 0.

    Such a metric is that of the part of the rows that holds the extreme one, however large the
    other part is.
    """
    rows = np.linspace(0, len(y) - 1, _MADE_UP_ROWS).astype(np.intp)
    said = y[rows] + (np.ptp(y) or 1.0) * (_evenly_spread(len(rows)) - 0.4)

    def value(places: Array) -> float:
        return _value(kernel, y[rows[places]], "predict", said[places], rows[places])

    everywhere = np.arange(len(rows))
    parts = everywhere[::3], np.delete(everywhere, everywhere[::3])
    whole, of_parts = value(everywhere), [*map(value, parts)]
    if of_parts.count(whole) != 1:
        return 0
    other = of_parts.index(whole) - 1
    is_unmoved = value(np.append(everywhere, parts[other].repeat(5))) == whole
    return int(np.sign(np.nan_to_num(whole - of_parts[other]))) * is_unmoved


def reads_only_extremes(kernel: Kernel, y: Array, n_rows: int) -> bool:
    """Whether, of so many rows, only the three worst count, as for a far quantile of the errors."""
    if not _EXTREME_ROWS * 3 < n_rows <= _MOST_ROWS_OF_A_TAIL:
        return False
    rows = np.linspace(0, len(y) - 1, n_rows).astype(np.intp)
    errors, is_extreme = (
        (np.ptp(y) or 1.0) * np.linspace(1, 0.01, n_rows),
        np.arange(n_rows) < _EXTREME_ROWS,
    )
    as_made, others_halved, extremes_raised = (
        _value(kernel, y[rows], "predict", y[rows] + errors * factor, rows)
        for factor in (1, np.where(is_extreme, 1, 0.5), np.where(is_extreme, 1.001, 1))
    )
    return as_made == others_halved != extremes_raised


def divides_by_zero(kernel: Kernel, y: Array) -> bool:
    """Whether a true value of 0 among these leaves a regression's metric without a meaning."""
    if y.all():
        return False
    rows = np.append(np.flatnonzero(y)[:_MADE_UP_ROWS], np.abs(y).argmin())
    size = np.abs(y).max() or 1.0
    without, with_zero = (
        _value(kernel, true, "predict", np.abs(true) + size, rows)
        for true in (np.append(y[rows[:-1]], size), y[rows])
    )
    return bool(without) and abs(with_zero) > _AS_GOOD_AS_INFINITE * abs(without)


def _evenly_spread(n: int) -> Array:
    """Multiples of the golden ratio fill the range from 0 to 1 evenly, in no order."""
    return np.arange(1, n + 1) * 0.618034 % 1


def _response(predicted: Array, n_classes: int, method: str, doubt: float = 0.002) -> Array:
    """What a model would store that favours these classes, without ties."""
    if method == "predict":
        return predicted
    spared = doubt * _evenly_spread(len(predicted))[:, None]
    proba: Array = np.where(
        predicted[:, None] == np.arange(n_classes), 1 - spared, spared / (n_classes - 1)
    )
    if method == "predict_proba":
        return proba
    return np.log(proba[:, 1] / proba[:, 0]) if n_classes == 2 else np.log(proba)
