"""The way in: a record with the rule of its design. View, measure, infer."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, TypeVar, cast

import numpy as np

from .._sentences import Note, listed, note
from .._validation import Array
from ..evaluation import Record, Subgroup, distinct_runs, prediction_view, row_views, without_copies
from ..metrics import Metric
from .rules import Rule, rule_for, rule_within_a_group
from .units import ClassShares, Evidence, Extremes, Tested, effect_of_leaning, leaning_of_splits

Known = TypeVar("Known")
_TILT_WORTH_A_WORD = 0.05
#: A ranking that the fits' leaning moves by more than this is of the splits, not of the model.
_MOST_LEANING = 0.2


def _doubles(record: Record, name: str, metric: Metric) -> bool:
    """Whether the value changes by half when each row of a test set is there twice."""
    metric.kernel.check_follows_rows(record.splits.test.sizes)
    split, responses = int(record.usable(name).argmax()), record.responses(name, "test")
    method, test = metric.method_among(responses, name), record.splits.test
    places = np.arange(len(test.values))[test.span(split)]
    once, twice = (
        metric.kernel.measure(
            record.batch(test.values[each], method, responses[method][each])
        ).values[0]
        for each in (places, np.tile(places, 2))
    )
    return bool(abs(twice) > 1.5 * abs(once))


def _tested_zeros(record: Record) -> Array:
    return np.flatnonzero((record.target.y == 0) & (Tested.of_all(record).times > 0))


@dataclass(frozen=True, eq=False)
class Inquiry:
    """Measures the models of a record, or of some of its rows, as its design requires."""

    #: As it was given, and as it is measured: without copies, and perhaps of some rows only.
    given: Record
    record: Record
    rule: Rule
    #: The inquiry into all the rows, if this is into a subgroup.
    whole: "Inquiry | None" = None
    #: For a release, which one limit decides. A share gets exact limits, and models that agree on
    #: every row are not taken for one: a new version often differs on rare rows only.
    is_strict: bool = False
    _known: dict[tuple[Any, ...], Any] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, given: Record) -> "Inquiry":
        record = without_copies(given)
        rule = rule_for(record.design, record.splits, record.target.periods)
        return cls(given, record, rule)

    def within(self, parts: list[Subgroup]) -> Iterator["Inquiry"]:
        """An inquiry into each of the subgroups of one column."""
        first, record, rule = parts[0], self.record, self.rule
        if first.is_a_group:  # there is no second group, so its rows are the units
            record = replace(record, target=replace(record.target, groups=None))
            rule = rule_within_a_group(rule)
        views = row_views(record, [each.rows for each in parts])
        if first.is_of_predictions:
            views = (prediction_view(record, each.rows) for each in parts)
        return (Inquiry(self.given, view, rule, self.root, self.is_strict) for view in views)

    @property
    def root(self) -> "Inquiry":
        return self.whole or self

    @cached_property
    def n_units(self) -> int:
        return max(Tested.of_all(self.record).n_units, 2)

    def remembered(self, key: tuple[Any, ...], make: Callable[[], Known]) -> Known:
        """What every subgroup or pair would otherwise work out again."""
        if key not in self._known:
            self._known[key] = make()
        return cast(Known, self._known[key])

    def obstacle(self, *names: str) -> Note | None:
        """Why these models can have no interval and no test, if so."""
        frozen = [name for name in names if self.record.models[name].frozen]
        return self.rule.obstacle or (note("frozen", *frozen) if frozen else None)

    def why_unscored(self, metric: Metric) -> Note | None:
        """Why no model has a value of the metric on these rows, if so."""
        design = self.record.design
        if design.one_row_tests and not (metric.kernel.poolable or self.pools(metric)):
            fields = {"design": design, "splits": self.rule.advice}
            return note("undefined.one_row", metric=metric.name, **fields)
        if not metric.meets_zeros or not len(_tested_zeros(self.record)):
            return None
        record = self.root.record
        zeros, n_rows = _tested_zeros(record), Tested.of_all(record).n_rows
        rows = listed([*map(str, record.target.row_ids[zeros])])
        return note("true_zeros", metric=metric.name, n=len(zeros), n_rows=n_rows, rows=rows)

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
        if self.rule.is_one_test_set:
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
        return metric.kernel.is_own and self.root.remembered(
            ("total", metric),
            lambda: any(_doubles(record, name, metric) for name in record.fitted_names),
        )

    @cached_property
    def _extremes(self) -> Extremes:
        return Extremes(self.record)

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
        chosen = chosen & (not self.only_leans(name, metric))
        return Evidence(record, name, metric, chosen, pooled, root._extremes, is_total, is_part)

    def _leaning(self, name: str, metric: Metric) -> Any:
        record, root = self.record.seen_by(metric), self.root
        is_ranking = not metric.kernel.poolable and record.target.classes is not None
        if not (is_ranking and self.pools(metric)) or self.rule.is_in_time:
            return 0.0
        if not (usable := record.usable(name)).any():
            return 0.0
        lean = root.remembered(("lean",), lambda: leaning_of_splits(root.record))
        return self.remembered(
            ("lean", name, metric), lambda: effect_of_leaning(record, name, metric, usable, lean)
        )

    def only_leans(self, name: str, metric: Metric) -> bool:
        """Whether a pooled ranking would show little but how the fits differ."""
        leaning = np.abs(self._leaning(name, metric)).mean()
        return bool(leaning > _MOST_LEANING and not metric.kernel.is_own)

    def paired(self, *sides: Evidence) -> list[Evidence]:
        """The same measurements, on the splits that all of them have. Runs are not paired."""
        if self.rule.is_one_test_set:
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
    def _doubt_of_class_shares(self) -> float:
        """The standard error of their log-odds; 0 if the splits show it themselves."""
        target = self.record.target
        if target.classes is None or not self.rule.hides_class_shares(target.y):
            return 0.0
        units = np.arange(len(target.y)) if target.units is None else target.units
        share = float(np.clip(np.mean(target.y > 0), 1 / len(units), 1 - 1 / len(units)))
        surplus = np.bincount(units, (target.y > 0) - share)
        return math.sqrt(max(float(surplus @ surplus), 1)) / (len(units) * share * (1 - share))

    def _class_shares(self, name: str) -> ClassShares:
        doubt = self.root._doubt_of_class_shares
        return self.remembered(("shares", name), lambda: ClassShares(self.record, name, doubt))

    def _follows_class_shares(self, evidence: Evidence) -> bool:
        is_of_labels = evidence.metric.scores_labels and not self.rule.holds_fits
        return is_of_labels and self.root._doubt_of_class_shares > 0

    def is_tilted(self, evidence: Evidence) -> bool:
        """Whether the splits make the model do much worse than guessing."""
        return (
            self._follows_class_shares(evidence)
            and self.root._class_shares(evidence.name).tilt > _TILT_WORTH_A_WORD
        )

    def variance_of_class_shares(self, sides: list[Evidence]) -> Any:
        """What they add to the rule's variance, unseen by the splits."""
        if not self._follows_class_shares(sides[0]):
            leanings = [self._leaning(side.name, side.metric) for side in sides]
            return np.square(leanings[0] - sum(leanings[1:]))
        shifts = [self._class_shares(side.name).shift_of(side) for side in sides]
        tilted = [side for side in sides if self.root._class_shares(side.name).tilt]
        tilts = [self._class_shares(side.name).tilt_of(side) for side in tilted]
        return (shifts[0] - sum(shifts[1:])) ** 2 + max(tilts, default=0.0) ** 2
