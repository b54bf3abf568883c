"""From a user's ``loss`` to the loss of each prediction."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from .._sentences import Note
from .._validation import Array, check_choice
from ..evaluation import Record, chunks
from ..metrics import Batch, absolute_error, brier_losses, log_losses, squared_error

_OF_VALUES = {"squared": squared_error, "absolute": absolute_error}
_OF_CLASSES = {"zero_one": np.not_equal, "brier": brier_losses, "log": log_losses}
_LOSSES: dict[str, Any] = {**_OF_VALUES, **_OF_CLASSES}


class Loss(NamedTuple):
    name: str
    method: str
    of_batch: Callable[[Batch], Array]
    #: Those of the metric that it comes from.
    notes: tuple[Note, ...] = ()

    @classmethod
    def of(cls, record: Record, loss: Any) -> "Loss":
        if record.target.scores:
            return cls._of_items(
                record, next(iter(record.target.scores)) if loss == "auto" else loss
            )
        if isinstance(loss, Mapping):
            raise TypeError("loss must be a name or a scorer. Pass make_cost_scorer(costs).")
        if not isinstance(loss, str):
            return cls._of_scorer(record, loss)
        choices = _OF_VALUES if record.target.classes is None else _OF_CLASSES
        kind = "regressors" if record.target.classes is None else "classifiers"
        check_choice(loss, f"For {kind}, loss", ("auto", *choices))
        if loss == "auto":
            stored = [record.responses(name, "test") for name in record.fitted_names]
            loss = "brier" if all("predict_proba" in each for each in stored) else "zero_one"
            loss = "squared" if record.target.classes is None else loss
        method = "predict_proba" if loss in ("brier", "log") else "predict"
        name = f"{loss.replace('zero_one', '0-1')} loss"
        return cls(name, method, lambda batch: _LOSSES[loss](batch.y, batch.response))

    @classmethod
    def _of_scorer(cls, record: Record, scorer: Any) -> "Loss":
        metric = record.metric(scorer)
        if metric.meets_zeros:
            raise ValueError(f"{metric.name} is undefined where y is zero. Use loss='absolute'.")
        of_rows = getattr(metric.kernel, "row_values", None)
        if of_rows is None or not metric.kernel.is_mean:
            choices = _OF_VALUES if record.target.classes is None else _OF_CLASSES
            raise ValueError(
                f"{metric.name} gives no loss for each row. As loss, pass one of "
                f"{list(choices)}; or for classifiers, a scorer of make_cost_scorer."
            )
        return cls(
            metric.name.removeprefix("neg_").removeprefix("mean_"),
            metric.methods[0],
            lambda batch: -metric.sign * of_rows(batch),
            metric.notes,
        )

    @classmethod
    def _of_items(cls, record: Record, score: str) -> "Loss":
        metric = record.metric(score)
        if metric.sign < 0:
            return cls(score, score, lambda batch: batch.response)
        best = metric.kernel.bounds[1] if np.isfinite(metric.kernel.bounds[1]) else 0
        return cls(
            f"{best:g} minus {score}", score, lambda batch: best - batch.response, metric.notes
        )

    def of_predictions(self, record: Record, name: str) -> Iterator[tuple[slice, Array, Array]]:
        """Some at a time: their places among the model's predictions, their rows and losses."""
        responses, test = record.responses(name, "test"), record.splits.test
        if self.method not in responses:
            raise ValueError(
                f"The {self.name} needs {self.method}, which {name!r} lacks. Use another loss."
            )
        for _, span in chunks(test, record.usable(name)):
            rows = test.values[span].astype(np.intp)
            batch = record.batch(rows, self.method, responses[self.method][span])
            yield span, rows, self.of_batch(batch)
