"""The responses among the columns of a long table of predictions."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..._validation import Array, as_vector, check_labels, check_numbers, encode, spelling
from .._responses import METHODS, SCORE_METHODS
from .._sheet import Sheet
from ._given import complement


@dataclass(frozen=True)
class ResponseColumns:
    #: By column, its values and where it has none.
    columns: dict[str, tuple[Array, Array]]
    #: By column, its method, and its position in ``classes`` if it is one class's.
    meanings: dict[str, tuple[str, int | None]]
    #: None where neither the user nor the columns name them.
    classes: Array | None
    #: They are all the classes that there are, so any other answer is wrong.
    are_listed: bool

    @classmethod
    def of(
        cls, sheet: Sheet, y: Array, classes: ArrayLike | None, written: list[Any] | None
    ) -> "ResponseColumns":
        """``written`` are the classes that ``to_frame`` wrote."""
        names = [name for name in sheet.names if isinstance(name, str)]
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
        listed = written if classes is None else classes
        known = None if listed is None else check_labels(listed, "classes")
        if known is None and named:
            true = encode(check_labels(y, "y_true"))[0]
            _check_no_near_miss({name: each[1] for name, each in of_one_class.items()}, true)
            known = np.union1d(true, named)
        labels = [] if known is None else known.tolist()
        if written and "decision_function" in meanings:
            of_one_class["decision_function"] = "decision_function", written[-1]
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
        columns = {name: (np.asarray(sheet[name]), sheet.gaps(name)) for name in meanings}
        return cls(columns, meanings, known, listed is not None)


def _check_no_near_miss(label_of_column: dict[str, Any], true: Array) -> None:
    near = {spelling(label): label for label in true.tolist()}
    for name, label in label_of_column.items():
        if label not in true and spelling(label) in near:
            raise ValueError(
                f"The column {name!r} of frame would add a class {label!r}, where y_true holds "
                f"{near[spelling(label)]!r}. Spell them alike."
            )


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
        method, position = responses.meanings[name]
        if method == "predict" and responses.are_listed:  # no answer is a wrong one
            by_method[method] = {None: values[lines]}
            continue
        if gaps[lines].any():
            raise ValueError(
                f"The column {name!r} of frame is missing for the model {model!r} on row "
                f"{row[lines[gaps[lines].argmax()]]}, but not throughout. Fill it in, or empty it "
                "for the whole model."
            )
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
        rest = np.zeros_like(values) if method == "decision_function" else complement(values)
        columns = {0: rest, 1: rest, position: values}
    lacking = [f"{method}_{label}" for i, label in enumerate(classes) if i not in columns]
    if lacking:
        raise ValueError(f"For the model {model!r}, frame lacks the columns {lacking}. Add them.")
    return np.column_stack([columns[position] for position in range(len(classes))])
