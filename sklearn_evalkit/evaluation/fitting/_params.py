"""Arguments of ``fit`` that would spoil the scores."""

from collections import Counter
from typing import Any

import numpy as np
from scipy import sparse

from ..._sklearn import take_rows
from ...model_selection import OFFSETS, VALIDATION_SETS
from .._splits import Splits

_COLUMNS_TO_MATCH = 30
_WAY_OUT = "Leave it out, and wrap the model in EarlyStopping, which stops on training rows."


def check_fit_params(name: str, params: dict[str, Any], X: Any, splits: Splits) -> None:
    for key, value in params.items():
        step, _, argument = key.rpartition("__")
        if argument in OFFSETS and value is not None:
            raise ValueError(
                f"The {argument} of the model {name!r} would reach fit and not predict, so every "
                "prediction would lack it. For an exposure, model the rate: pass y / exposure, "
                "with the exposure as the sample_weight of params and of evaluate. Or fit the "
                "models yourself, and give their predictions to Evaluation.from_predictions."
            )
        if argument not in VALIDATION_SETS or value is None:
            continue
        if step:
            raise ValueError(
                f"{key} skips the earlier steps of the pipeline {name!r}, so nothing can show that "
                f"it holds no tested rows. {_WAY_OUT}"
            )
        if n_tested := _count_tested(_tables_in(argument, value), X, splits):
            raise ValueError(
                f"The {key} of the model {name!r} holds {n_tested:,} of the tested rows. A model "
                f"that stops on them scores too well on them, which is a leak. {_WAY_OUT}"
            )


def _tables_in(argument: str, value: Any) -> list[Any]:
    if argument in ("eval_X", "X_val"):
        return list(value) if isinstance(value, tuple) else [value]
    are_pairs = isinstance(value[0], list | tuple) and len(value[0]) == 2
    return [pair[0] for pair in value] if are_pairs else [value[0]]


def _count_tested(tables: list[Any], X: Any, splits: Splits) -> int:
    """The tested rows that are in the tables; 0 if new rows would match as many by chance."""
    own, of_tables = _keys(X), [*map(_keys, tables)]
    for rows in (range(len(own)), *(test for _, test in splits)):  # even if all the rows repeat
        if any(len(rows) == len(keys) and keys == [own[i] for i in rows] for keys in of_tables):
            return len(rows)
    given = [key for keys in of_tables for key in keys]
    counts, is_given = Counter(own), set(given)
    is_suspect = np.array([counts[key] == 1 and key in is_given for key in own])
    n_found = int(np.count_nonzero(is_suspect & (splits.times_tested > 0)))
    # A new row equals a row that is there once with Good and Turing's chance, 2 N₂ / N.
    by_chance = len(given) * 2 * [*counts.values()].count(2) / len(own)
    return n_found if n_found > by_chance + 4 * np.sqrt(by_chance) else 0


def _keys(X: Any) -> list[str]:
    """Equal for equal rows, whatever holds them."""
    if sparse.issparse(X):
        X = X.tocsr() @ np.random.default_rng(0).random((X.shape[1], 1))
    elif not hasattr(X, "shape"):
        X = np.array(X, dtype=object)
    some = np.linspace(0, X.shape[1] - 1, min(X.shape[1], _COLUMNS_TO_MATCH)).astype(int).tolist()
    rows = np.asarray(take_rows(X, some, axis=1)).tolist()
    return [
        str([np.float32(v).item() if isinstance(v, int | float) else v for v in row])
        for row in rows
    ]
