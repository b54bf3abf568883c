"""From a scorer's options to the kernel that computes its metric."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..._validation import check_costs, check_fraction
from .. import _levels as levels
from .._decisions import check_top
from .._risk import brier_losses, brier_scale
from . import _confusion as confusion, _losses as losses
from ._base import Kernel
from ._confusion import Averaged, ConfusionKernel, OfClass, Ratio
from ._declaration import Builder, KernelRequest
from ._losses import Loss, LossByChance, PointwiseKernel
from ._multiclass_auc import MulticlassAucKernel
from ._operating_points import OperatingPointKernel
from ._payoffs import CostKernel, NetBenefitKernel
from ._ranking import RocAucKernel


def without_options(build: Builder) -> Builder:
    return lambda task: None if task.options else build(task)


def _share_of_rows(task: KernelRequest, ratio: Ratio) -> Kernel:
    return ConfusionKernel(
        task.n_classes, OfClass(ratio, None), per_row=True, is_mean=True, classic_test="mcnemar"
    )


@without_options
def accuracy(task: KernelRequest) -> Kernel:
    return _share_of_rows(task, confusion.recall)


@without_options
def error_rate(task: KernelRequest) -> Kernel:
    return _share_of_rows(task, confusion.miss_rate)


@without_options
def balanced_accuracy(task: KernelRequest) -> Kernel:
    return ConfusionKernel(task.n_classes, Averaged(confusion.recall, "present"))


@without_options
def matthews(task: KernelRequest) -> Kernel:
    return ConfusionKernel(task.n_classes, confusion.matthews, bounds=(-1.0, 1.0))


def of_negatives(ratio: Ratio) -> Builder:
    return without_options(
        lambda task: ConfusionKernel(2, OfClass(ratio, 1 - task.positive, np.nan))
    )


def ratio(of_margins: Ratio) -> Builder:
    return lambda task: _by_average(task, of_margins)


def f_score(task: KernelRequest) -> Kernel | None:
    beta = task.options.get("beta", 1)
    return _by_average(task, confusion.recall if beta == np.inf else confusion.f_score(beta))


def _by_average(task: KernelRequest, ratio: Ratio) -> Kernel | None:
    if not task.has_only("average", "beta", "zero_division"):
        return None
    if task.options.get("zero_division", 0) not in (0, "warn"):
        return None
    k, average = task.n_classes, task.options.get("average", "binary")
    if average == "binary":
        return ConfusionKernel(k, OfClass(ratio, task.positive))
    if average in ("macro", "weighted"):
        return ConfusionKernel(k, Averaged(ratio, average), counts_weightless=average == "macro")
    if average != "micro":
        return None
    if ratio is confusion.jaccard:
        return ConfusionKernel(k, OfClass(ratio, None))
    return _share_of_rows(task, confusion.recall)  # it is accuracy


def cost(argument: str) -> Builder:
    def build(task: KernelRequest) -> Kernel:
        costs = check_costs(task.options.get(argument), task.options.get("labels"), by_row=True)
        return CostKernel(costs.for_data(task.classes, len(task.y)))

    return build


def ranking(kernel: Callable[[int], Kernel]) -> Builder:
    def build(task: KernelRequest) -> Kernel | None:
        is_plain = task.n_classes == 2 and task.has_only("multi_class", "average")
        return kernel(task.positive) if is_plain else None

    return build


def roc_auc(task: KernelRequest) -> Kernel | None:
    if task.n_classes == 2:
        return ranking(RocAucKernel)(task)
    scheme, average = task.options.get("multi_class", "raise"), task.options.get("average", "macro")
    if scheme == "raise":
        raise ValueError(
            f"roc_auc needs two classes, but there are {task.n_classes}. Use 'roc_auc_ovr' (each "
            "class against the rest) or 'roc_auc_ovo' (each pair), or set multi_class."
        )
    is_known = scheme in ("ovr", "ovo") and average in ("macro", "weighted")
    if is_known and task.has_only("multi_class", "average") and task.methods == ("predict_proba",):
        return MulticlassAucKernel(task.n_classes, scheme == "ovo", average == "weighted")
    return None


def _two_classes(task: KernelRequest) -> None:
    if task.n_classes > 2:
        raise ValueError(
            f"This scoring needs two classes, but there are {task.n_classes}. Compare one class "
            "with the rest, through Evaluation.one_vs_rest or as in y == label."
        )


def _at_least(option: str, formula: levels.AtTarget) -> Builder:
    def build(task: KernelRequest) -> Kernel | None:
        _two_classes(task)
        least = check_fraction(task.options.get(option, 0.9), option, closed=True)
        kernel = OperatingPointKernel(task.positive, formula, least, is_optimistic=True)
        return kernel if task.has_only(option) else None

    return build


def _at_top(formula: levels.AtTarget) -> Builder:
    def build(task: KernelRequest) -> Kernel | None:
        _two_classes(task)
        top = check_top(task.options.get("top", 0.1))
        return OperatingPointKernel(task.positive, formula, top) if task.has_only("top") else None

    return build


best_sensitivity = _at_least("specificity", levels.sensitivity_at_specificity)
best_specificity = _at_least("sensitivity", levels.specificity_at_sensitivity)
top_precision = _at_top(levels.precision_at_top)
top_recall = _at_top(levels.recall_at_top)


def net_benefit(task: KernelRequest) -> Kernel | None:
    _two_classes(task)
    threshold = check_fraction(task.options.get("threshold", 0.5), "threshold", closed=True)
    if threshold == 1 or not task.has_only("threshold"):
        return None
    return NetBenefitKernel(task.positive, threshold)


def _names_only_the_classes(task: KernelRequest) -> bool:
    classes = task.classes.tolist()
    return task.has_only("labels") and np.array_equal(task.options.get("labels", classes), classes)


def log_loss(task: KernelRequest) -> Kernel | None:
    if not _names_only_the_classes(task):
        return None
    return PointwiseKernel(losses.log_loss, losses.class_by_class(losses.log_loss))


def brier(task: KernelRequest) -> Kernel | None:
    if not _names_only_the_classes(task):
        return None
    worst = 2 * brier_scale(task.n_classes)
    return PointwiseKernel(brier_losses, losses.class_by_class(brier_losses), (0.0, worst))


@without_options
def r2(task: KernelRequest) -> Kernel:
    return losses.R2Kernel(float(task.y.mean()))


def _mean_of(loss: Loss, by_chance: LossByChance, root: bool = False) -> Builder:
    return without_options(lambda task: PointwiseKernel(loss, by_chance, root=root))


squared_error = _mean_of(losses.squared_error, losses.squared_error_by_chance)
root_squared_error = _mean_of(losses.squared_error, losses.squared_error_by_chance, root=True)
absolute_error = _mean_of(losses.absolute_error, losses.absolute_error_by_chance)
relative_error = _mean_of(losses.relative_error, losses.relative_error_by_chance)


def pinball(task: KernelRequest) -> Kernel | None:
    if not task.has_only("alpha"):
        return None
    alpha = check_fraction(task.options.get("alpha", 0.5), "alpha", closed=True)
    return PointwiseKernel(partial(losses.pinball, alpha), partial(losses.pinball_by_chance, alpha))
