"""Why does a model err?"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse, special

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
    return Table(
        rows, _in_words(inquiry, loss, by_repeat, truth is not None, replicates is not None)
    )


def _advice(inquiry: Inquiry) -> str:
    if inquiry.rule.is_in_time:
        return (
            "For rows in time order, pass as cv some separate stretches of the past as training "
            "sets, each with the same later test rows."
        )
    if inquiry.rule.is_one_test_set:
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


def _in_words(
    inquiry: Inquiry, loss: str, by_repeat: bool, has_truth: bool, has_replicates: bool
) -> list[str]:
    record, design, quadratic = inquiry.record, inquiry.record.design, loss in _QUADRATIC
    opening = f"The parts of the {loss.replace('zero_one', '0-1')} loss, from {design}"
    if not inquiry.rule.is_one_test_set:
        opening += f", when training on {record.splits.train_sizes.mean():,.0f} rows"
    words = [f"{opening}."]
    if has_truth:
        words.append("loss is the expected loss under the given truth.")
    elif has_replicates:
        words.append("Noise comes from the replicates, and rows with none are left out.")
        if not quadratic:
            words.append("With few replicates, some of this loss's noise shows as bias.")
    else:
        words.append("The bias column is bias + noise: only truth or replicates can part them.")
    if inquiry.rule.is_one_test_set:
        words.append(
            "The runs share one training set, so the variance is that of the seed alone, and the "
            "variance between training sets shows as bias. A model of one run has no parts."
        )
    elif not by_repeat:
        better = "DisjointHoldOut()" if quadratic else f"DisjointHoldOut(n_sets={_FEW_SETS})"
        words.append(
            "The training sets overlap, so the parts are conditional on this data set and some "
            "variance shows as bias. "
            + (_advice(inquiry) if inquiry.rule.is_in_time else f"Use {better}.")
        )
    elif design.n_splits < sets_needed(loss) * design.n_repeats:
        words.append(
            "With so few training sets some variance shows as bias. Evaluate with "
            f"cv=DisjointHoldOut(n_sets={_FEW_SETS})."
        )
    if loss == "zero_one":
        words.append("Variance is net: it counts as negative where it rescues a biased row.")
    elif quadratic:
        words.append("The bias is an estimate, so near zero it can come out negative.")
    if design.leak:
        words += _notes.leaks(inquiry)
    return words + _notes.about_record(inquiry)
