"""What a few calls on made-up rows show about a function that we know nothing of."""

import math

import numpy as np

from ..._validation import Array
from ._base import Batch, Kernel


def _value(kernel: Kernel, y: Array, method: str, response: Array) -> float:
    try:
        return float(kernel.measure(Batch.single(y, method, response, None)).values[0])
    except Exception:  # the function is the user's, and owes nothing to made-up rows
        return math.nan


def _made_up_classes(n_classes: int) -> tuple[Array, Array]:
    """True and predicted codes. Neighbouring classes differ in size and in their errors."""
    codes = np.arange(n_classes)
    right, wrong = codes.repeat(17 - 7 * (codes % 3)), codes.repeat(2 + 3 * (codes % 3))
    return np.append(right, wrong), np.append(right, (wrong + 1) % n_classes)


def follows_one_class(kernel: Kernel, n_classes: int) -> bool:
    """False only if a metric of labels is seen to stay the same when the classes trade places."""
    y, predicted = _made_up_classes(n_classes)
    value = _value(kernel, y, "predict", predicted)
    traded = _value(kernel, (y + 1) % n_classes, "predict", (predicted + 1) % n_classes)
    return not math.isclose(value, traded)
