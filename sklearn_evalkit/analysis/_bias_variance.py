"""Why does a model err?"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse, special

from .._sentences import note
from .._validation import (
    Array,
    check_choice,
    check_numbers,
    check_probabilities,
    check_same_length,
    encode_groups,
    row_blocks,
)
from ..evaluation import Evaluation, Record, Target, record_of
from ..inference import Inquiry
from ..metrics import brier_scale, log_probabilities
from . import _notes
from ._notes import Notes
from ._table import Table

_QUADRATIC = ("squared", "brier")
_FEW_SETS = 5


@dataclass(frozen=True)
class BiasVarianceRow:
    model: str
    loss: float | None = None
    bias: float | None = None
    variance: float | None = None
    noise: float | None = None


class _Truth(NamedTuple):
    """What each row's predictions are measured against."""

    values: Array
    #: For the quadratic losses, each row's noise; and how much of it the distance to the
    #: values already holds.
    noise: Array
    included: Array
    weight: Array


def bias_variance(
    ev: Evaluation,
    *,
    loss: str = "auto",
    truth: ArrayLike | None = None,
    replicates: ArrayLike | None = None,
) -> Table[BiasVarianceRow]:
    """Split each model's loss into bias, variance and noise, which add up to it.

    Evaluate under :class:`DisjointHoldOut`: overlapping training sets report variance as bias.
    Noise can be told from bias only with ``truth`` or ``replicates``.

    Parameters
    ----------
    ev : Evaluation
        In which rows are predicted by two or more fits.
    loss : {"auto", "squared", "brier", "log", "zero_one"}, default="auto"
        "auto" is squared for regressors and 0-1 for classifiers.
    truth : array-like of shape (n_samples,) or (n_samples, n_classes), optional
        Each row's true mean, or its true class probabilities in the order of ``ev.classes``.
        For two classes a vector is the probability of ``pos_label``, or else the greater label.
    replicates : array-like of shape (n_samples,), optional
        An id that is the same for rows with the same x. Rows with no replicate are left out.

    Returns
    -------
    Table
        A row for each model: ``model``, ``loss``, ``bias``, ``variance`` and ``noise``. Without
        ``truth`` or ``replicates``, ``noise`` is None and ``bias`` is bias + noise.

    See Also
    --------
    BiasVarianceDisplay : These parts as bars, or along a parameter.
    learning_gain : Whether more data would help.

    References
    ----------
    Domingos (2000), "A unified bias-variance decomposition and its applications", ICML.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> from sklearn_evalkit import DisjointHoldOut, bias_variance, evaluate
    >>> trees = {"stump": DecisionTreeRegressor(max_depth=1), "full": DecisionTreeRegressor()}
    >>> ev = evaluate(trees, *load_diabetes(return_X_y=True), cv=DisjointHoldOut(random_state=0))
    >>> stump, full = bias_variance(ev)
    >>> stump.variance < full.variance
    True
    """
    inquiry = Inquiry.of(record_of(ev))
    record = inquiry.record
    loss, design = choose_loss(loss, record.target.classes is not None), record.design
    if design.leak == "rows":
        raise ValueError(f"ev has rows on both sides of a split. {_advice(inquiry)}")
    known = _truth(record.target, loss, truth, replicates)
    n_sets = design.n_splits // design.n_repeats
    # Two labels have no mode, so their signed variance would always come out as 0.
    by_repeat = design.kind == "disjoint" and not (loss == "zero_one" and n_sets == 2)
    rows = []
    for name in record.models:
        parts = _decompose(record, name, loss, known, n_sets if by_repeat else design.n_splits)
        if parts is None:
            rows.append(BiasVarianceRow(name))
            continue
        noise = None if truth is None and replicates is None else parts[3]
        rows.append(BiasVarianceRow(name, parts[0], parts[1], parts[2], noise))
    if all(row.loss is None for row in rows):
        raise ValueError(
            f"No row has predictions from two fits under {design}, so there is no variance to "
            f"measure. {_advice(inquiry)}"
        )
    return Table(rows, _about(inquiry, loss, by_repeat, truth is not None, replicates is not None))


def _advice(inquiry: Inquiry) -> str:
    if inquiry.is_in_time:
        return (
            "For rows in time order, pass as cv some separate stretches of the past as training "
            "sets, each with the same later test rows."
        )
    if inquiry.is_one_test_set:
        return (
            "Pass several training runs of a fitted model; or, unless the rows are in time order, "
            "evaluate with cv=DisjointHoldOut()."
        )
    return "Evaluate with cv=DisjointHoldOut()."


def choose_loss(loss: str, classify: bool) -> str:
    if loss == "absolute":
        raise ValueError("Absolute loss does not split into bias and variance. Use loss='squared'.")
    choices = ("zero_one", "brier", "log") if classify else ("squared",)
    check_choice(
        loss, f"For {'classifiers' if classify else 'regressors'}, loss", ("auto", *choices)
    )
    return choices[0] if loss == "auto" else loss


def sets_needed(loss: str) -> int:
    return 2 if loss in _QUADRATIC else _FEW_SETS


def check_request(
    y: ArrayLike, classify: bool, loss: str, truth: ArrayLike | None, replicates: ArrayLike | None
) -> str:
    """Fail before any fitting where :func:`bias_variance` would fail after it; return the loss."""
    loss = choose_loss(loss, classify)
    _truth(Target.of(y, classify), loss, truth, replicates)
    return loss


def _truth(
    target: Target, loss: str, truth: ArrayLike | None, replicates: ArrayLike | None
) -> _Truth:
    y, classes = target.y, target.classes
    observed = y[:, None] if classes is None else _one_hot(y, len(classes))
    weight = np.ones(len(y)) if target.weight is None else target.weight
    nothing = np.zeros(len(y))
    if truth is not None and replicates is not None:
        raise ValueError("truth and replicates both say what the noise is. Pass only one.")
    if truth is not None:
        if classes is None:
            values = check_numbers(truth, "truth")[:, None]
            check_same_length(y=y, truth=values)
            return _Truth(values, np.square(observed - values)[:, 0], nothing, weight)
        column = 1 if target.pos_label is None else target.positive()
        values = check_probabilities(truth, "truth", len(classes), column).clip(0).astype(float)
        check_same_length(y=y, truth=values)
        values /= values.sum(axis=1, keepdims=True)
        return _Truth(values, (values * (1 - values)).sum(axis=1), nothing, weight)
    if replicates is None:
        return _Truth(observed, nothing, nothing, weight)

    ids = encode_groups(replicates, len(y), "replicates")
    averager, sizes = _averager(ids)
    if sizes.max() < 2:
        raise ValueError(
            "replicates has no id that occurs twice. Give rows with the same x one id."
        )
    means, sizes = (averager @ observed)[ids], sizes[ids]
    weight = weight * (sizes > 1)
    if loss not in _QUADRATIC:
        return _Truth(means, nothing, nothing, weight)
    noise = np.square(observed - means).sum(axis=1) * sizes / np.maximum(sizes - 1, 1)
    return _Truth(observed, noise, noise, weight)


def _one_hot(codes: Array, n_classes: int) -> Array:
    return np.asarray(codes[:, None] == np.arange(n_classes), dtype=np.float64)


def _averager(ids: Array) -> tuple[sparse.csr_array, Array]:
    """A matrix that takes the mean of the rows of each id, and how many rows each has."""
    sizes = np.bincount(ids)
    return sparse.csr_array((1 / sizes[ids], (ids, np.arange(len(ids))))), sizes


def _decompose(
    record: Record, name: str, loss: str, truth: _Truth, run_length: int
) -> list[float] | None:
    """Loss, bias, variance and noise, among the fits of each run of consecutive splits."""
    test, usable, classes = record.splits.test, record.usable(name), record.target.classes
    method = "predict" if loss in ("squared", "zero_one") else "predict_proba"
    responses, totals, total_weight = record.responses(name, "test"), np.zeros(4), 0.0
    if usable.any() and method not in responses:
        raise ValueError(f"loss={loss!r} needs {method}, which {name!r} lacks. Use another loss.")
    if method == "predict":
        record.check_no_strays("bias_variance", name)
    for first in range(0, len(usable), run_length):
        splits = first + np.flatnonzero(usable[first : first + run_length])
        if len(splits) < 2:
            continue
        # Sums over each row's fits: their number, the responses, and for two losses one more.
        count: Array = np.zeros(len(truth.values))
        extra = np.zeros(len(truth.values))
        total: Array = np.zeros(truth.values.shape)
        for split in splits.tolist():
            rows, response = test[split].astype(np.intp), responses[method][test.span(split)]
            count[rows] += 1
            if loss in _QUADRATIC:
                error = response.reshape(len(rows), -1) - truth.values.take(rows, axis=0)
                extra[rows] += np.einsum("ij,ij->i", error, error)
                total[rows] += error
            elif loss == "log":
                total[rows] += log_probabilities(response)
            else:
                total.reshape(-1)[rows * total.shape[1] + response] += 1
        repeated = np.flatnonzero(count > 1)
        for block in row_blocks(len(repeated)):
            kept = repeated[block]
            n_fits = count[kept]
            mean = _columns_of(total, kept) / n_fits[:, None]
            if loss in _QUADRATIC:
                parts = _quadratic(
                    mean, extra[kept] / n_fits, n_fits, truth.noise[kept], truth.included[kept]
                )
            else:
                parts = (_log if loss == "log" else _zero_one)(
                    mean, _columns_of(truth.values, kept)
                )
            totals += np.array(parts) @ truth.weight[kept]
            total_weight += truth.weight[kept].sum()
    scale = brier_scale(len(classes)) if loss == "brier" and classes is not None else 1.0
    return [float(part) for part in scale * totals / total_weight] if total_weight else None


def _columns_of(table: Array, rows: Array) -> Array:
    """Some rows, stored by column: sums over a few classes are then several times as quick."""
    return np.asfortranarray(table.take(rows, axis=0))


def _quadratic(
    mean_error: Array, mean_square: Array, count: Array, noise: Array, included: Array
) -> list[Array]:
    offset = np.square(mean_error).sum(axis=1)
    variance = np.maximum(mean_square - offset, 0) * count / (count - 1)
    # The mean of a few predictions is itself noisy, which would pass for bias.
    return [mean_square - included + noise, offset - variance / count - included, variance, noise]


def _log(mean_log: Array, truth: Array) -> list[Array]:
    """About the normalised geometric mean, the variance is minus the log of its normaliser."""
    variance = -special.logsumexp(mean_log, axis=1)
    noise = special.entr(truth).sum(axis=1)
    bias = -(truth * (mean_log + variance[:, None])).sum(axis=1) - noise
    return [-(truth * mean_log).sum(axis=1), bias, variance, noise]


def _zero_one(votes: Array, truth: Array) -> list[Array]:
    """Domingos's parts, each with its multiplier. Tied classes share, so labels do not matter."""

    def modes(shares: Array) -> Array:
        top = shares == shares.max(axis=1, keepdims=True)
        return np.asarray(top / top.sum(axis=1, keepdims=True))

    best, main = modes(truth), modes(votes)
    return [
        1 - (votes * truth).sum(axis=1),
        1 - (main * best).sum(axis=1),
        ((main - votes) * best).sum(axis=1),
        (votes * (best - truth)).sum(axis=1),
    ]


def _about(
    inquiry: Inquiry, loss: str, by_repeat: bool, has_truth: bool, has_replicates: bool
) -> Notes:
    record, design, quadratic = inquiry.record, inquiry.record.design, loss in _QUADRATIC
    training = f", when training on {record.splits.train_sizes.mean():,.0f} rows"
    training *= not inquiry.is_one_test_set
    name = loss.replace("zero_one", "0-1")
    notes: Notes = [note("scope.parts", loss=name, design=design, training=training)]
    if has_truth:
        notes.append(note("reading.truth"))
    elif has_replicates:
        notes += [
            note("reading.replicates"),
            None if quadratic else note("shows_as_bias.replicates"),
        ]
    else:
        notes.append(note("scope.noise"))
    if inquiry.is_one_test_set:
        notes.append(note("shows_as_bias.runs"))
    elif not by_repeat:
        better = "DisjointHoldOut()" if quadratic else f"DisjointHoldOut(n_sets={_FEW_SETS})"
        fix = _advice(inquiry) if inquiry.is_in_time else f"Use {better}."
        notes.append(note("shows_as_bias.overlap", fix=fix))
    elif design.n_splits < sets_needed(loss) * design.n_repeats:
        notes.append(note("shows_as_bias.few_sets", n_sets=_FEW_SETS))
    if loss == "zero_one":
        notes.append(note("reading.net_variance"))
    elif quadratic:
        notes.append(note("reading.negative_bias"))
    # It has no intervals, so it is no fault of a design that it allows none.
    return notes + [each for each in _notes.about_record(inquiry) if each and each.kind != "design"]
