"""Which classes are taken for which?"""

from dataclasses import dataclass

import numpy as np

from .._validation import Array
from ..evaluation import Evaluation, Record, record_of
from ..metrics import divide

MOST_CLASSES = 1000


@dataclass(frozen=True, eq=False)
class Confusion:
    """One model's predicted classes (columns) by true class (rows).

    A further column holds the answers of no class, if any model gave some.
    """

    model: str
    #: On the scale of one pass over the tested rows; weighted if the scores are.
    counts: Array

    @property
    def shares(self) -> Array:
        """Of each true class; NaN for a class that was never tested."""
        return divide(self.counts, self.counts.sum(axis=1, keepdims=True), np.nan)

    def worst(self, n: int) -> list[tuple[int, int]]:
        """The (true, predicted) positions of the mistakes with the largest shares."""
        mistakes = np.nan_to_num(self.shares)
        np.fill_diagonal(mistakes, 0)
        order = (-mistakes).argsort(axis=None, kind="stable")[:n]
        return [divmod(cell, mistakes.shape[1]) for cell in order.tolist() if mistakes.flat[cell]]


def one_pass(record: Record, name: str) -> tuple[Array, Array, Array]:
    """A model's predictions, their rows, and weights under which each row counts once."""
    if "predict" not in record.responses(name, "test"):
        raise ValueError(f"The model {name!r} has no predictions of the target. Store 'predict'.")
    rows, batch = record.batch_of_splits(name, "predict", record.usable(name), pooled=True)
    weight = 1 / np.bincount(rows)[rows]
    return batch.response, rows, weight if batch.weight is None else weight * batch.weight


def models_with_predictions(record: Record) -> list[str]:
    if not record.fitted_names:
        raise ValueError("Every fit failed, so there is nothing to draw. Mend the models.")
    return record.fitted_names


def confusions(ev: Evaluation) -> list[Confusion]:
    record = record_of(ev)
    if ev.classes is None:
        raise ValueError(
            "Confusions need classifiers, but the models are regressors. Use ResidualDisplay."
        )
    k, matrices = len(ev.classes), []
    if k > MOST_CLASSES:
        raise ValueError(
            f"There are {k:,} classes, and a figure's limit is {MOST_CLASSES:,}. Use "
            "summarize_classes."
        )
    width, labels = k + bool(record.strays), ev.classes.tolist()
    order = [*map(labels.index, record.target.classes_in_order), k][:width]
    for name in models_with_predictions(record):
        predicted, rows, weight = one_pass(record, name)
        cells = record.target.y[rows].astype(np.intp) * width + predicted
        counts = np.bincount(cells, weight, k * width).reshape(k, width)
        matrices.append(Confusion(name, counts[np.ix_(order[:k], order)]))
    return matrices
