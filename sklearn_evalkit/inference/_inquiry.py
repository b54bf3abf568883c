"""The way in: a record with the variance estimator of its design. View, measure, infer."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial, reduce
from operator import sub
from typing import Any, TypeVar, cast

import numpy as np

from .._sentences import Note, note
from .._validation import Array
from ..evaluation import (
    Record,
    Subgroup,
    Tested,
    distinct_runs,
    doubles_with_the_rows,
    prediction_view,
    row_views,
    true_zeros,
    without_copies,
)
from ..metrics import Metric
from . import _constants as tuned
from .influence import ClassShares, Evidence, prior_shifts, stratification_bias
from .variance import VarianceEstimator, WithinGroup, variance_estimator_for

Known = TypeVar("Known")
#: A smaller loss of accuracy to the splits is worth no note.
_NOTABLE_BIAS = 0.05


@dataclass(frozen=True, eq=False)
class Inquiry:
    """Measures the models of a record, or of some of its rows, as its design requires."""

    #: As it was given, and as it is measured: without copies, and perhaps of some rows only.
    given: Record
    record: Record
    variance_estimator: VarianceEstimator
    #: The inquiry into all the rows, if this is into a subgroup.
    whole: "Inquiry | None" = None
    _known: dict[tuple[Any, ...], Any] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, given: Record) -> "Inquiry":
        record = without_copies(given)
        estimator = variance_estimator_for(record.design, record.splits, record.target.periods)
        return cls(given, record, estimator)

    def within(self, parts: list[Subgroup]) -> Iterator["Inquiry"]:
        """An inquiry into each of the subgroups of one column."""
        first, record, estimator = parts[0], self.record, self.variance_estimator
        if first.is_a_group:  # there is no second group, so its rows are the clusters
            record = replace(record, target=replace(record.target, groups=None))
            if not self.is_one_test_set:
                estimator = WithinGroup(estimator.design, estimator.splits)
        views = row_views(record, [each.rows for each in parts])
        if first.is_of_predictions:
            views = (prediction_view(record, each.rows) for each in parts)
        return (Inquiry(self.given, view, estimator, self.root) for view in views)

    def as_subgroup(self) -> "Inquiry":
        """All the rows, scored as a subgroup's are."""
        return replace(self, whole=self.root)

    @property
    def is_one_test_set(self) -> bool:
        return self.variance_estimator.is_one_test_set

    @property
    def is_in_time(self) -> bool:
        return self.variance_estimator.is_in_time

    @property
    def estimand(self) -> str:
        return self.variance_estimator.estimand

    @property
    def root(self) -> "Inquiry":
        return self.whole or self

    def remembered(self, key: tuple[Any, ...], make: Callable[[], Known]) -> Known:
        """What every subgroup or pair would otherwise work out again."""
        if key not in self._known:
            self._known[key] = make()
        return cast(Known, self._known[key])

    def obstacle(self, *names: str) -> Note | None:
        """Why these models can have no interval and no test, if so."""
        frozen = [name for name in names if self.record.models[name].frozen]
        return self.variance_estimator.obstacle or (note("frozen", *frozen) if frozen else None)

    def why_unscored(self, metric: Metric) -> Note | None:
        """Why no model has a value of the metric on these rows, if so."""
        design = self.record.design
        if design.one_row_tests and not (metric.kernel.poolable or self.pools(metric)):
            fields = {"design": design, "splits": self.variance_estimator.advice}
            return note("undefined.one_row", metric=metric.name, **fields)
        has_zeros = metric.meets_zeros and true_zeros(self.record, metric)
        return true_zeros(self.root.record, metric) if has_zeros else None

    def can_score(self, metric: Metric) -> bool:
        return self.why_unscored(metric) is None

    def n_rows(self, *names: str) -> int:
        """The rows that were tested on the splits that all these models have."""
        usable = [self.record.usable(name) for name in names]
        return Tested(self.record, np.logical_and.reduce(usable)).n_rows

    def pools(self, metric: Metric) -> bool:
        """Whether the predictions of all splits are scored as one test set."""
        return self.why_pooled(metric) is not None

    def why_pooled(self, metric: Metric) -> str | None:
        average, kernel = self.record.average, metric.kernel
        if self.is_one_test_set:
            return None
        if kernel.needs_all_rows:
            return "it is a fit that needs many rows"
        if average != "auto":
            return "that was asked for" if average == "rows" else None
        is_of_one_row = self.record.design.one_row_tests
        if kernel.poolable and not is_of_one_row and self.is_a_total(metric):
            return None
        if kernel.poolable and self.whole is not None:
            return "a subgroup's part of a test set is small"
        return self.root.record.test_sets.why_pooled(kernel)

    def is_a_total(self, metric: Metric) -> bool:
        """Whether a user's metric grows with the number of rows, as a sum of profits does."""
        record = self.root.record.seen_by(metric)
        doubles = (doubles_with_the_rows(record, name, metric) for name in record.fitted_names)
        key = "total", metric
        return metric.kernel.is_own and self.root.remembered(key, partial(any, doubles))

    def measure(self, name: str, metric: Metric, splits: Array | None = None) -> Evidence:
        """On all the model's splits, or on those of them that are in ``splits``."""
        root, is_part = self.root, self.whole is not None
        chosen = root.remembered(("splits", name), lambda: distinct_runs(root.record, name))
        if chosen.any():
            metric.method_among(self.record.responses(name, "test"), name)
        chosen = chosen & self.can_score(metric) & (True if splits is None else splits)
        pooled, is_total = self.pools(metric), self.is_a_total(metric)
        if is_part:
            kernel = metric.kernel.for_subgroups()
            metric = root.remembered(("part", metric), partial(replace, metric, kernel=kernel))
        record = self.record.seen_by(metric)
        chosen = chosen & (not self.ranks_only_fits(name, metric))
        scored = record, name, metric, chosen, pooled, is_part
        return Evidence(*scored, are_labels=root.record.are_labels, is_total=is_total)

    def _bias_of_pooling(self, name: str, metric: Metric) -> Any:
        record, root = self.record.seen_by(metric), self.root
        is_ranking = not metric.kernel.poolable and record.target.classes is not None
        is_pooled_ranking = is_ranking and self.pools(metric)
        if not is_pooled_ranking or self.is_in_time or not record.usable(name).any():
            return 0.0
        shifts = root.remembered(("shifts",), lambda: prior_shifts(root.record))
        bias = partial(stratification_bias, record, name, metric, shifts)
        return self.remembered(("pooling", name, metric), bias)

    def ranks_only_fits(self, name: str, metric: Metric) -> bool:
        """Whether a pooled ranking would show little but how the fits differ."""
        bias = np.abs(self._bias_of_pooling(name, metric)).mean()
        return bool(bias > tuned.MOST_STRATIFICATION_BIAS and not metric.kernel.is_own)

    def paired(self, *sides: Evidence) -> list[Evidence]:
        """The same measurements, on the splits that all of them have. Runs are not paired."""
        if self.is_one_test_set:
            return list(sides)
        shared = np.all([side.tested.splits for side in sides], axis=0)
        return [
            side if np.array_equal(side.tested.splits, shared) else replace(side, splits=shared)
            for side in sides
        ]

    def on_shared_splits(self, sides: list[Evidence]) -> list[Evidence]:
        """As models are ranked. One that has no score at all costs the others no split."""
        paired = iter(self.paired(*(side for side in sides if side.n_scores)))
        return [next(paired) if side.n_scores else side for side in sides]

    @cached_property
    def _error_of_class_shares(self) -> float:
        """The cluster-robust standard error of their log-odds; 0 if the splits show it."""
        target = self.record.target
        if target.classes is None or not self.variance_estimator.hides_class_shares(target.y):
            return 0.0
        n_rows = len(target.y)
        clusters = np.arange(n_rows) if target.clusters is None else target.clusters
        share = float(np.clip(np.mean(target.y > 0), 1 / n_rows, 1 - 1 / n_rows))
        surplus = np.bincount(clusters, (target.y > 0) - share)
        return math.sqrt(max(float(surplus @ surplus), 1)) / (n_rows * share * (1 - share))

    def _class_shares(self, name: str) -> ClassShares:
        error = self.root._error_of_class_shares
        return self.remembered(("shares", name), lambda: ClassShares(self.record, name, error))

    def _follows_class_shares(self, evidence: Evidence) -> bool:
        is_of_labels = evidence.metric.scores_labels and not self.variance_estimator.holds_fits
        return is_of_labels and self.root._error_of_class_shares > 0

    def is_pushed_below_chance(self, evidence: Evidence) -> bool:
        """Whether the splits make the model do much worse than guessing."""
        shares = self.root._class_shares(evidence.name)
        return self._follows_class_shares(evidence) and shares.lost_accuracy > _NOTABLE_BIAS

    def variances_of_threshold(self, sides: list[Evidence]) -> tuple[float, tuple[float, float]]:
        """T and H: how the class shares and the training rows move the threshold."""
        classes, estimator = self.record.target.classes, self.variance_estimator
        has_threshold = classes is not None and len(classes) == 2 and sides[0].metric.scores_labels
        if not (has_threshold and estimator.are_random_splits):
            return 0.0, (0.0, 0.0)
        parts = [self.remembered(("threshold", s), partial(self._threshold, s)) for s in sides]
        shift, flags = (reduce(sub, each) for each in zip(*parts, strict=True))
        # The splits of one sample differ in few training rows, and fresh samples in all of them.
        df, ratio = max(len(flags.by_split) - 1, 1), self.record.design.test_train_ratio
        between = max(flags.between_splits - flags.luck, 0)
        return shift**2, (between / ratio, flags.luck * np.sqrt(2 / df) / ratio)

    def _threshold(self, side: Evidence) -> tuple[float, Any]:
        shares = self._class_shares(side.name)
        return shares.shift_of(side), shares.flags(side)

    def stratification_bias(self, sides: list[Evidence]) -> Any:
        """How far the estimate may be off, since each fit lacks the classes of its test rows."""
        if not self._follows_class_shares(sides[0]):
            biases = [self._bias_of_pooling(side.name, side.metric) for side in sides]
            return biases[0] - sum(biases[1:])
        biased = [side for side in sides if self.root._class_shares(side.name).lost_accuracy]
        return max((self._class_shares(s.name).stratification_bias(s) for s in biased), default=0.0)
