"""A table of data sets x models, told apart from what else a results file holds."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from numbers import Number
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from .._validation import Array, check_numbers, column_names, index_of

_MODEL_WORDS = "(model|algorithm|algo|method|classifier|clf|learner|estimator)s?( ?(name|id))?"
_ID_WORDS = (
    rf"{_MODEL_WORDS}|(.* )?(id|idx|index|seed|fold|split|run|rep|repeat|repetition|trial)"
    r"( (no|number))?|data( ?set)?( ?(name|no|number|id))?|task|problem|benchmark|iter(ation)?"
    r"|random state|unnamed \d+|level \d+|no|row|"
)
_SUMMARY_WORDS = (
    r"(average|avg|mean|median)( (ranks?|scores?|accuracy|error|all))?|total|wins|overall|all|std"
)
_FOLD_WORDS = r"(.* )?(fold|split|seed|run|rep|repeat|repetition|trial)( (id|no|number))?"
_SPREAD_WORDS = "std|sd|stdev|std dev|se|sem|stderr|var|ci"

_AVERAGE_FOLDS = "Average them first, as with table.groupby(level=<the data sets' level>).mean()."
_PIVOT = (
    "table.pivot_table(index=<the data sets' column>, columns=<the models' column>, "
    "values=<the scores' column>), which also averages over folds and seeds"
)


def check_score_table(scores: Any, greater_is_better: bool) -> Array:
    """Data sets x models, turned so that greater is better."""
    if (index := index_of(scores)) is not None:
        _check_index(index)
    check_score_columns(_columns_of(scores))
    table = check_numbers(scores, "scores", vector=False)
    if table.ndim != 2 or min(table.shape) < 2:
        raise ValueError(
            f"scores has shape {table.shape}. Pass a row for each of two or more data sets, and "
            "a column for each of two or more models."
        )
    return table if greater_is_better else -table


def _columns_of(scores: Any) -> Mapping[Any, Array]:
    if (names := column_names(scores)) is not None:
        if len(set(names)) < len(names):
            raise ValueError(f"The table repeats a model's name among {names}. Rename one.")
        columns = nw.from_native(scores, eager_only=True).to_dict(as_series=False)
        return {name: np.fromiter(values, object) for name, values in columns.items()}
    if isinstance(scores, np.ndarray) and scores.dtype.kind in "iuf" and scores.ndim == 2:
        return dict(enumerate(scores.T))
    cells = np.array(scores, dtype=object)
    return dict(enumerate(cells.T)) if cells.ndim == 2 else {}


def _is_called(name: Any, words: str) -> bool:
    return isinstance(name, str) and re.fullmatch(words, _in_words(name)) is not None


def _in_words(name: Any) -> str:
    return re.sub(r"[\W_]+", " ", str(name)).strip().lower()


def _check_index(index: Any) -> None:
    for level, name in enumerate(index.names):
        if _is_called(name, _MODEL_WORDS):
            fix = "table.T" if index.nlevels == 1 else f"table[<the scores>].unstack({name!r})"
            raise ValueError(
                f"The table has a row for each {name!r}, but models must be its columns and data "
                f"sets its rows. Pass {fix}."
            )
        counts_up = index.nlevels > 1 and set(index.unique(level)) in (
            {*range(start, start + len(index.unique(level)))} for start in (0, 1)
        )
        if _is_called(name, _FOLD_WORDS) or (name is None and counts_up):
            raise ValueError(
                f"The table has a row for each {name or 'fold or seed'!r}, but those of one data "
                f"set are not independent. {_AVERAGE_FOLDS} For one data set, use compare."
            )
    check_data_sets(list(index))


def check_data_sets(labels: list[Any]) -> None:
    """Refuse the rows that are not data sets of their own."""
    for label in labels:
        first = label[0] if isinstance(label, tuple) else label
        if _is_called(first, _SUMMARY_WORDS):
            raise ValueError(
                f"The row {label!r} sums up the others, and would count as one more data set. "
                f"Leave it out, as with table.drop({label!r}), or rename it if it is a data set."
            )
    counts = Counter(label for label in labels if isinstance(label, str))
    if repeated := [label for label, count in counts.items() if count > 1]:
        raise ValueError(
            f"The data set {repeated[0]!r} has {counts[repeated[0]]} rows, as of folds, and each "
            f"would count as a data set. {_AVERAGE_FOLDS}"
        )


def _check_no_summaries(columns: Mapping[Any, Array]) -> None:
    """A model may be called "mean", so the values must bear the name out."""
    words = {name: _in_words(name) for name in columns}
    for name, values in columns.items():
        others = [each for key, each in columns.items() if key != name]
        is_summary = len(others) > 1 and _is_called(name, _SUMMARY_WORDS)
        rounding = 0.0051 * max(np.abs(values).max(initial=0), 1)
        is_summary = is_summary and any(
            np.allclose(values, summary(others, axis=0), rtol=0, atol=rounding)
            for summary in (np.mean, np.median, np.sum)
        )
        is_spread = re.search(rf"(^| )({_SPREAD_WORDS})( |$)", words[name]) and all(
            (values >= 0) & (2 * values < np.abs(others).max(axis=0, initial=0))
        )
        if is_summary or is_spread:
            raise ValueError(
                f"The column {name!r} sums up scores, and would count as one more model. Pass "
                f"table.drop(columns={name!r}), or rename it if it is a model."
            )


def check_score_columns(columns: Mapping[Any, Array]) -> None:
    """Refuse the columns that are not a model's scores: names, ids, and those with gaps."""
    text = {name: _texts_in(values) for name, values in columns.items()}
    numeric = {name: _as_floats(values) for name, values in columns.items() if not text[name]}
    fractional = [each for each in numeric.values() if (each[np.isfinite(each)] % 0.5).any()]
    largest = max((np.abs(each[np.isfinite(each)]).max() for each in fractional), default=None)
    labels = []
    for name, values in columns.items():
        if text[name]:
            _check_not_garbled(name, text[name])
        if text[name] or _is_id(name, values, numeric[name], largest):
            labels.append(name)
    if labels:
        raise ValueError(_about_labels(labels, columns, any(text.values())))
    for name, values in numeric.items():
        if not np.isfinite(values).all():
            raise ValueError(
                f"The column {name!r} has missing or infinite values (None, NaN or inf), first in "
                f"row {np.isfinite(values).argmin()}. Every model needs a score on every data "
                "set: fill it in, or leave out the model or the data set."
            )
    _check_no_summaries(numeric)


def _texts_in(values: Array) -> list[str]:
    if values.dtype != object:
        return []
    return [str(each) for each in values if isinstance(each, str | date)]


def _as_floats(values: Array) -> Array:
    if values.dtype != object:
        return values.astype(np.float64)
    numbers = [each if isinstance(each, Number | np.bool_) else np.nan for each in values]
    return np.array(numbers, dtype=np.float64)


def _check_not_garbled(name: Any, texts: Sequence[str]) -> None:
    """One cell such as "0.81 ± 0.02" or "-" makes a reader take a whole column for text."""
    decimals = [each for each in texts if re.match(r"\W*\d*[.,]\d|\d+ ?%", each)]
    if 2 * len(decimals) >= len(texts):
        odd = next((each for each in texts if not re.fullmatch(r"-?\d*\.?\d+", each)), texts[0])
        raise TypeError(
            f"The column {name!r} holds text, such as {odd!r}, where scores must be numbers. "
            "Keep only the number in each cell, and convert the column to floats."
        )


def _is_id(name: Any, values: Array, numbers: Array, largest_score: float | None) -> bool:
    """Whole numbers under an id's name; or, beside fractional scores, a counter or a size."""
    if not len(numbers) or not np.isfinite(numbers).all() or (numbers % 1).any():
        return False
    if _is_called(name, _ID_WORDS):
        return True
    if largest_score is None:
        return False
    if len(numbers) > 2 and numbers[0] in (0, 1) and (np.diff(numbers) == 1).all():
        return True
    if not isinstance(name, str) or not all(isinstance(each, int) for each in values):
        return False
    distinct = np.unique(numbers)
    counts_up = len(distinct) > 1 and distinct[0] in (0, 1) and (np.diff(distinct) == 1).all()
    return bool(counts_up or distinct[-1] > max(2 * largest_score, 1))


def _about_labels(labels: list[Any], columns: Mapping[Any, Array], any_text: bool) -> str:
    first = labels[0]
    listed = ", ".join(map(repr, labels))
    subject = f"The column {listed} holds" if len(labels) == 1 else f"The columns {listed} hold"
    words = f"{subject} names or ids, not a model's scores. "
    if len(set(columns[first].tolist())) < len(columns[first]) or len(columns) == len(labels) + 1:
        words += (
            "The table needs one row a data set and one column a model. If it is in long form, "
            f"pass {_PIVOT}. If the models are already columns, pass "
            "table.groupby(<the data sets' column>).mean(), without the other ids."
        )
    else:
        words += (
            f"Read the file with index_col={list(columns).index(first)}, or pass "
            f"table.set_index({first!r})"
            + (f", and drop {labels[1:]}" if labels[1:] else "")
            + ". In polars or an array, drop the column. If the rows are the models, transpose "
            "the table too."
        )
    if not any_text:
        words += " If it is a model after all, give it another name and scores of type float."
    return words
