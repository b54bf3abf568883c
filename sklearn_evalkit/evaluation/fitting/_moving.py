"""What a model says when some columns are shuffled, or when it is fitted without them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from ..._validation import Array
from .._features import Features
from .._record import ModelRecord, Record
from .._responses import ResponseWriter, respond
from .._splits import Splits
from ._plan import Plan
from ._tasks import Data, Fit, Task, run


def _fit_and_keep(task: Task, data: Data) -> Fit:
    model, seconds = task.fit(data)
    return replace(Fit.of(model, seconds, task, data), model=model)


class Moves:
    """Of a plan for one model."""

    def __init__(self, plan: Plan, n_jobs: int | None) -> None:
        self._plan, self._n_jobs = plan, n_jobs
        (self.name,) = plan.models
        self.features = Features(plan.data.X)
        if next(plan.tasks_of(self.name)).pairwise:
            raise ValueError("The columns of a precomputed kernel are rows. Pass the features.")

    @cached_property
    def _fits(self) -> list[Fit]:
        fits = run(self._plan.tasks_of(self.name), self._plan.data, self._n_jobs, _fit_and_keep)
        return [fit for fit in fits if isinstance(fit, Fit)]  # a failure raises

    def intact(self, *, keeps_fits: bool) -> Record:
        return self._plan.record(self._fits if keeps_fits else self._plan.fits(self._n_jobs))

    def dropped(self, positions: list[int]) -> ModelRecord:
        """The columns become constants, so that a pipeline still finds them by name or place."""
        rows, features = np.arange(self._plan.splits.n_rows), self.features
        for each in positions:
            donors = np.full_like(rows, self.features.typical_row(each))
            features = Features(features.mixed(rows, donors, [each]))
        plan = replace(self._plan, data=self._plan.data._replace(X=features.X))
        try:
            return plan.record(plan.fits(self._n_jobs), False).models[self.name]
        except ValueError as error:
            raise ValueError(
                f"method='drop' made {[*map(self.features.label, positions)]} constant, and the "
                f"model failed on that: {error.__cause__ or error}\nUse method='permute', or "
                "compare with a pipeline that lacks the column."
            ) from error

    def shuffled(
        self, positions: list[int], method: str, n_repeats: int, rng: np.random.Generator
    ) -> Iterator[dict[str, Array]]:
        """For each repeat, the test responses of all the fits."""
        splits, classes = self._plan.splits, self._plan.data.classes
        unit, pool = self._units(positions)
        n_clusters, weight = unit.max() + 1, self._plan.bare.target.weight
        # A unit gives its value as often as it has tested rows, so the column keeps its spread.
        mass = (splits.times_tested > 0) * (1.0 if weight is None else weight)
        shares = np.bincount(unit, mass)[unit[pool]]

        def draw() -> Array:
            if np.ptp(shares):  # as if the rows were repeated
                return np.asarray(rng.choice(pool, n_clusters, p=shares / shares.sum()))
            return np.resize(rng.permutation(pool), n_clusters)

        if splits.is_fitted:
            splits = Splits.fitted(splits.n_rows, len(self._fits))
        for _ in range(n_repeats):
            writer = ResponseWriter(splits.test)
            for split, fit in zip(range(len(splits)), self._fits, strict=False):
                rows = splits.test[split]
                # Donors come from all the tested rows, since a test set may be one row or group.
                donors = draw()[unit[rows]]
                mixed = partial(self.features.mixed, rows, donors, positions)
                if len(rows):
                    writer.write(split, *respond(fit.model, mixed, len(rows), classes, method))
            yield writer.finish()

    def _units(self, positions: list[int]) -> tuple[Array, Array]:
        """What is shuffled whole: each row's unit, and one row of each unit that may give."""
        target = self._plan.bare.target
        may_give = self._plan.splits.times_tested > 0
        pool = np.flatnonzero(may_give if target.weight is None else may_give & (target.weight > 0))
        for unit in (target.groups, target.periods):
            if unit is None:
                continue
            first = np.unique(unit, return_index=True)[1]
            columns = map(self.features.column_or_none, positions)
            if all(
                each and np.array_equal(each.codes[first][unit], each.codes) for each in columns
            ):
                return unit, pool[np.unique(unit[pool], return_index=True)[1]]
        return np.arange(len(may_give)), pool
