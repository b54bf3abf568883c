"""What a few calls on made-up rows show about a function that we know nothing of."""

import math

import numpy as np

from ..._validation import Array
from ._base import Batch, Kernel

_MOST_CONSTANTS = 5


def _value(kernel: Kernel, y: Array, method: str, response: Array) -> float:
    try:
        return float(kernel.measure(Batch.single(y, method, response, None)).values[0])
    except Exception:  # the function is the user's, and owes nothing to made-up rows
        return math.nan


def _made_up_classes(n_classes: int) -> tuple[Array, Array]:
    """True and predicted codes. Neighbouring classes differ in size and in their errors."""
    codes = np.arange(n_classes)
    right, wrong = codes.repeat(17 - 7 * (codes % 3)), codes.repeat(2 + 3 * (codes % 3))
    copies = max(10 // n_classes, 1)  # enough rows for a metric of the top few in a hundred
    y, predicted = np.append(right, wrong), np.append(right, (wrong + 1) % n_classes)
    return np.tile(y, copies), np.tile(predicted, copies)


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


def _response(predicted: Array, n_classes: int, method: str, doubt: float = 0.002) -> Array:
    """What a model would store that favours these classes, without ties."""
    if method == "predict":
        return predicted
    # Multiples of the golden ratio are spread evenly, in no order.
    spared = doubt * (np.arange(1, len(predicted) + 1) * 0.618034 % 1)[:, None]
    proba: Array = np.where(
        predicted[:, None] == np.arange(n_classes), 1 - spared, spared / (n_classes - 1)
    )
    if method == "predict_proba":
        return proba
    return np.log(proba[:, 1] / proba[:, 0]) if n_classes == 2 else np.log(proba)
