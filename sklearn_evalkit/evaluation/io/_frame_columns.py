"""The responses among the columns of a long table of predictions."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..._validation import Array, as_vector, check_labels, check_numbers, encode
from .._responses import METHODS, SCORE_METHODS


def column(frame: Any, name: str) -> Array:
    return as_vector(frame[name], f"The column {name!r} of frame")


def _with_gaps(series: Any) -> tuple[Array, Array]:
    """A pandas or polars column's values, and where it has none."""
    values = np.asarray(series)
    if values.dtype.kind == "f":
        return values, np.isnan(values)
    return values, np.asarray(series.isna() if hasattr(series, "isna") else series.is_null())


@dataclass(frozen=True)
class ResponseColumns:
    #: By column, its values and where it has none.
    columns: dict[str, tuple[Array, Array]]
    #: By column, its method, and its position in ``classes`` if it is one class's.
    meanings: dict[str, tuple[str, int | None]]
    #: None where neither the user nor the columns name them.
    classes: Array | None

    @classmethod
    def of(cls, frame: Any, y: Array, classes: ArrayLike | None) -> "ResponseColumns":
        names = [name for name in frame.columns if isinstance(name, str)]
        meanings: dict[str, tuple[str, int | None]] = {
            name: (name, None) for name in names if name in METHODS
        }
        of_one_class = {
            name: (method, _label(name, name.removeprefix(f"{method}_"), y))
            for name in names
            for method in SCORE_METHODS
            if name.startswith(f"{method}_")
        }
        named = [label for _, label in of_one_class.values()]
        known = None if classes is None else check_labels(classes, "classes")
        if known is None and named:
            known = np.union1d(encode(check_labels(y, "y_true"))[0], named)
        labels = [] if known is None else known.tolist()
        for name, (method, label) in of_one_class.items():
            if label not in labels:
                raise ValueError(
                    f"The column {name!r} of frame is of none of the classes {labels}. Rename or "
                    "drop it, or add its class to classes."
                )
            meanings[name] = method, labels.index(label)
        if not meanings:
            raise ValueError(
                f"frame has no predictions among its columns {names}. Name them predict, "
                "predict_proba_<class> or decision_function."
            )
        return cls({name: _with_gaps(frame[name]) for name in meanings}, meanings, known)


def _label(name: str, text: str, y: Array) -> Any:
    """The class that ends a column's name, in the type of the labels."""
    if y.dtype.kind == "U":
        return text
    if text.lower() in ("false", "true"):
        return y.dtype.type(text.lower() == "true").item()
    try:
        return y.dtype.type(int(text.removesuffix(".0"))).item()
    except (ValueError, OverflowError):
        raise ValueError(
            f"The column {name!r} of frame does not end in a label such as y_true holds. Rename "
            "or drop it."
        ) from None


def response_values(
    responses: ResponseColumns, model: str, parts: list[Array], row: Array
) -> dict[str, list[Array]]:
    """By method, an array for each of a model's fits, whose lines of the frame are ``parts``."""
    lines = np.concatenate(parts)
    by_method: dict[str, dict[int | None, Array]] = {}
    for name, (values, gaps) in responses.columns.items():
        if gaps[lines].all():
            continue
        if gaps[lines].any():
            raise ValueError(
                f"The column {name!r} of frame is missing for the model {model!r} on row "
                f"{row[lines[gaps[lines].argmax()]]}, but not throughout. Fill it in, or empty it "
                "for the whole model."
            )
        method, position = responses.meanings[name]
        check = as_vector if method == "predict" else check_numbers
        own = check(values[lines], f"the column {name!r} of frame")
        by_method.setdefault(method, {})[position] = own
    if not by_method:
        raise ValueError(f"frame has no predictions for the model {model!r}. Fill in or drop it.")
    ends = np.cumsum([len(part) for part in parts])[:-1]
    return {
        method: np.split(_table(method, by_method[method], responses.classes, model), ends)
        for method in METHODS
        if method in by_method
    }


def _table(
    method: str, columns: dict[int | None, Array], classes: Array | None, model: str
) -> Array:
    if classes is None or list(columns) == [None]:
        return columns[None]
    if len(classes) == 2 and len(columns) == 1:
        ((position, values),) = columns.items()
        if method == "decision_function":
            return values if position else -values
        columns = {0: 1 - values, 1: 1 - values, position: values}
    lacking = [f"{method}_{label}" for i, label in enumerate(classes) if i not in columns]
    if lacking:
        raise ValueError(f"For the model {model!r}, frame lacks the columns {lacking}. Add them.")
    if method == "decision_function" and len(classes) == 2:
        margin: Array = columns[1] - columns[0]
        return margin
    return np.column_stack([columns[position] for position in range(len(classes))])
