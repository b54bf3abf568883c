"""The stored data behind an Evaluation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from .._sentences import note
from .._validation import Array, read_only
from .._warn import warn
from ..metrics import Batch, Kernel, MeanKernel, Metric, Scoring, named_scorings
from ._averaging import TestSets
from ._design import Design, read_design
from ._splits import Ragged, Splits
from ._target import BIND_POSITIVE, Target as Target  # earlier releases' pickles look for it here

#: By method, the responses for all predicted rows, end to end. Labels are class codes.
#: Those of a fitted model end with its last run, so a mask of all predictions does not fit them.
Responses = dict[str, Array]

#: The ``decision`` of a model that was imported without labels.
LIKELIEST = "the likeliest class, since no labels were given"

# Predictions scored at once. This bounds the working memory, whatever the record's size.
_CHUNK_ROWS = 2**17
#: The words of an item score's name that mark it as a loss, and those that turn a loss round.
_A_LOSS = re.compile(
    "(loss|error|cost|price|duration|second|time)s?|latency|perplexity|ms|r?mse|mae|wer"
)
_TURNED_ROUND = re.compile("neg.*|no|free|sav(ed|ings?)|reduction|efficiency|(token|row|item)s")


@dataclass(frozen=True, eq=False)
class ModelRecord:
    #: By the rows predicted: "test", and perhaps "train" and "full".
    responses: dict[str, Responses]
    #: The splits whose fit failed. Their responses are zeros, and are never read.
    failed: Array
    #: In a fitted design, its training runs. The splits after them count as failed.
    n_runs: int | None = None
    #: Part of it was fitted beforehand, perhaps on the rows that test it.
    frozen: bool = False
    #: It came fitted, and was fitted again on each split.
    refitted: bool = False
    #: In words, the rule that its predicted labels follow, if not its own ``predict``.
    decision: str | None = None
    #: The seconds that each split's fit took; NaN or None where that is not known.
    fit_times: Array | None = None
    #: For a search, the parameters that it chose on each split; None for a failed fit.
    best_params: tuple[dict[str, Any] | None, ...] | None = None
    #: By method, why a response that some fit has was not kept for every split.
    faults: dict[str, str] | None = None
    #: Its ``decision_function`` holds probabilities on the splits whose fit has no such method.
    mixed_scores: bool = False
    #: "groups" or "time", if the splits that it makes of its own training rows ignore that.
    inner_leak: str | None = None
    #: Of item scores: the fewest and the most samples that an item's score is the mean of.
    samples: tuple[int, int] | None = None

    @property
    def n_entries(self) -> int:
        """Its own splits or training runs, which come first."""
        return len(self.failed) if self.n_runs is None else self.n_runs

    def fault_among(self, methods: tuple[str, ...], on: str = "test") -> str | None:
        """Why a metric that takes the first of ``methods`` cannot score it, if a fault is why."""
        faults, stored = self.faults or {}, set(self.responses.get(on, ()))
        if self.mixed_scores and "predict_proba" not in methods:
            stored.discard("decision_function")
        reasons: list[str] = []
        for method in methods:
            # One kind of score may stand in for the other, but labels may not.
            if method in stored and not (reasons and method == "predict"):
                return None
            if method in faults:
                reasons.append(faults[method])
        return " ".join(reasons) or None


@dataclass(frozen=True, eq=False)
class Record:
    target: Target
    splits: Splits
    models: dict[str, ModelRecord]
    design: Design
    #: How the question that is being asked averages the splits. It is not stored.
    average: str = "auto"

    @classmethod
    def of(cls, target: Target, splits: Splits, models: dict[str, ModelRecord]) -> "Record":
        return cls(target, splits, models, read_design(splits, target.groups, target.periods))

    @classmethod
    def of_runs(cls, target: Target, models: dict[str, ModelRecord]) -> "Record":
        """Of fitted models. There are as many splits as any of them has runs."""
        n_splits = max(model.n_entries for model in models.values())

        def among_all(model: ModelRecord) -> ModelRecord:
            failed = np.ones(n_splits, dtype=bool)
            failed[: model.n_entries] = model.failed[: model.n_entries]
            return replace(model, failed=read_only(failed), n_runs=model.n_entries)

        design = Design("items" if target.scores else "fitted", n_splits, 1, 0.0)
        models = {name: among_all(model) for name, model in models.items()}
        return cls(target, Splits.fitted(len(target.y), n_splits), models, design)

    def with_models(self, models: dict[str, ModelRecord]) -> "Record":
        """In a fitted design, the splits follow the models' runs."""
        if self.splits.is_fitted:
            return Record.of_runs(self.target, models)
        return replace(self, models=models)

    @cached_property
    def test_sets(self) -> TestSets:
        return TestSets(self.target, self.splits, self.design)

    def ranks_within_clusters(self, kernel: Kernel) -> bool:
        is_by_split = self.average == "splits" and not kernel.poolable
        return is_by_split and self.test_sets.ranks_within_clusters

    def metrics(self, scoring: Any) -> list[Metric]:
        return [self.metric(each, name) for name, each in named_scorings(scoring).items()]

    def metric(self, scoring: Any, name: str | None = None) -> Metric:
        """For a question, to which greater is better."""
        if not self.target.scores:
            scoring = scoring if isinstance(scoring, Scoring) else Scoring.of(scoring, name)
            scoring.check_direction()
        return self.metric_as_given(scoring, name)

    def metric_as_given(self, scoring: Any, name: str | None = None) -> Metric:
        """From a user's ``scoring``, or from one that is taken apart already."""
        target = self.target
        if target.scores:
            return self._item_metric(scoring, name)
        scoring = scoring if isinstance(scoring, Scoring) else Scoring.of(scoring, name)
        if target.classes is None and scoring.needs_classes and not (target.y % 1).any():
            raise ValueError(
                f"{scoring.name} scores classifiers, but this is a regression. Use a regression "
                "scoring, such as 'r2'. If these are imported probabilities, pass them as "
                "predict_proba and not as predict; if they are labels, pass classes=[...]."
            )
        is_weighted = target.weight is not None
        metric: Metric = scoring.metric(
            target.y, target.classes, target.pos_label, BIND_POSITIVE, is_weighted, target.order
        )
        self.check_responses(metric.name, metric.methods)
        if self.ranks_within_clusters(metric.kernel):
            metric = replace(metric, name=f"{metric.name} within {target.cluster_noun}s")
        if not (metric.scores_labels and self.strays):
            return metric
        kernel = metric.kernel.with_strays()
        if kernel is None:
            self.check_no_strays(metric.name)
        return replace(metric, kernel=kernel or metric.kernel)

    def _item_metric(self, column: Any, name: str | None) -> Metric:
        scores = self.target.scores or {}
        if not isinstance(column, str) or column not in scores:
            raise ValueError(
                f"ev holds scores of items, with no labels or predictions for a scorer to read. "
                f"scoring must name one of them, {list(scores)}; got {column!r}."
            )
        greater_is_better, *bounds = scores[column]
        given = (model.responses["test"][column] for model in self.models.values())
        are_grades = bounds == [0, 1] and all(((each == 0) | (each == 1)).all() for each in given)
        kernel = MeanKernel((bounds[0], bounds[1]), are_grades)
        metric = Metric(name or column, kernel, 1 if greater_is_better else -1, (column,))
        if greater_is_better and _is_named_like_a_loss(column):
            caution = note("direction.name", metric=column)
            warn(str(caution))
            return replace(metric, notes=(caution,))
        return metric

    @cached_property
    def strays(self) -> dict[str, int]:
        """For each model that has any, how many of its answers are of no class."""
        if self.target.classes is None:
            return {}
        counts = {
            name: int(np.count_nonzero(labels == len(self.target.classes)))
            for name, model in self.models.items()
            if (labels := model.responses["test"].get("predict")) is not None
        }
        return {name: count for name, count in counts.items() if count}

    @cached_property
    def absent_classes(self) -> list[str]:
        """Those that no tested row with weight has, as they are written in a sentence."""
        classes, weight = self.target.classes, self.target.weight
        if classes is None:
            return []
        counts = (self.splits.times_tested > 0) & (True if weight is None else weight > 0)
        sizes = np.bincount(self.target.y[counts], minlength=len(classes))
        return [*map(repr, classes[sizes == 0].tolist())]

    def check_no_strays(self, asker: str, *names: str) -> None:
        for name in self.strays.keys() & (names or self.strays):
            raise ValueError(
                f"{asker} has no value for an answer outside the classes, and the model {name!r} "
                f"gave {self.strays[name]:,}. Replace them by the class that you would act on, or "
                "ask for a score that counts errors, such as 'accuracy'."
            )

    def seen_by(self, metric: Metric) -> "Record":
        if not metric.declines_weights:
            return self
        return replace(self, target=replace(self.target, weight=None))

    def check_responses(self, asker: str, methods: tuple[str, ...], on: str = "test") -> None:
        """Name the model and the cause, if ``asker`` needs a response that was bad."""
        for name, model in self.models.items():
            fault = model.fault_among(methods, on)
            if fault is not None:
                raise ValueError(
                    f"{asker} needs {' or '.join(methods)}, which the model {name!r} did not "
                    f"give throughout. {fault} Use another scoring, or leave the model out with "
                    "Evaluation.select."
                )

    def model(self, name: str) -> ModelRecord:
        if name not in self.models:
            raise ValueError(f"There is no model {name!r}. Pass one of {list(self.models)}.")
        return self.models[name]

    def responses(self, name: str, on: str) -> Responses:
        if on not in self.model(name).responses:
            if self.splits.is_fitted:
                raise ValueError("Fitted models have no training rows here. Leave out on='train'.")
            raise ValueError(
                f"The training rows' predictions of {name!r} were not stored. Pass "
                "include_train=True to evaluate."
            )
        return self.models[name].responses[on]

    def usable(self, name: str) -> Array:
        """The splits on which the model has test predictions."""
        usable: Array = ~self.models[name].failed & (self.splits.test.sizes > 0)
        return usable

    @property
    def fitted_names(self) -> list[str]:
        """The models that did not fail everywhere."""
        return [name for name in self.models if self.usable(name).any()]

    @cached_property
    def are_labels(self) -> bool:
        """Whether ``predict`` is right or wrong, as it also is where all values are 0 or 1."""
        if self.target.classes is not None or self.target.scores:
            return not self.target.scores
        said = [self.responses(name, "test")["predict"] for name in self.fitted_names]
        return all(((each == 0) | (each == 1)).all() for each in (self.target.y, *said))

    def having(self, methods: tuple[str, ...]) -> list[str]:
        """The fitted models that gave one of these responses throughout."""
        return [
            name
            for name in self.fitted_names
            if not set(methods).isdisjoint(self.responses(name, "test"))
            and self.models[name].fault_among(methods) is None
        ]

    @property
    def has_plain_rows(self) -> bool:
        """Whether the rows weigh alike, and no two share a group."""
        weight, groups = self.target.weight, self.target.clusters
        are_equal = weight is None or not np.ptp(weight)
        return are_equal and (groups is None or bool(groups.max() == len(groups) - 1))

    def batch(self, rows: Array, method: str, response: Array, sizes: Array | None = None) -> Batch:
        y, weight = self.target.y, self.target.weight
        return Batch(
            y.take(rows),
            method,
            response,
            None if weight is None else weight.take(rows),
            np.array([len(rows)]) if sizes is None else sizes,
            rows,
        )

    def batch_of_splits(
        self, name: str, method: str, chosen: Array, *, pooled: bool
    ) -> tuple[Array, Batch]:
        """The rows and the test predictions of the ``chosen`` splits, all at once."""
        test = self.splits.test
        kept = test.places(chosen)
        rows, response = test.values[kept], self.responses(name, "test")[method][kept]
        return rows, self.batch(rows, method, response, None if pooled else test.sizes[chosen])


def _is_named_like_a_loss(name: str) -> bool:
    words = [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", name)]
    return any(map(_A_LOSS.fullmatch, words)) and not any(map(_TURNED_ROUND.fullmatch, words))


def chunks(rows: Ragged, chosen: Array) -> Iterator[tuple[slice, slice]]:
    """Runs of chosen splits that are small enough to score at once, and where their rows lie."""
    if not chosen.any():
        return
    step = max(_CHUNK_ROWS // int(rows.sizes.max()), 1)
    if chosen.all():
        runs = [[0, len(chosen)]]
    else:
        runs = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).reshape(-1, 2).tolist()
    for first, last in runs:
        for start in range(first, last, step):
            stop = min(start + step, last)
            yield slice(start, stop), rows.span(start, stop)
