"""The limit on a record's size."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from .._validation import check_non_negative
from ._record import Record
from ._responses import METHODS
from ._splits import MOST_SPLITS, as_pair, is_implied
from ._target import Target

MAX_BYTES = 8 * 2**30
_POSITION_BYTES = 4


def check_size(n_bytes: int, max_bytes: float, n_splits: int = 1) -> None:
    if n_bytes > check_non_negative(max_bytes, "max_bytes") or n_splits > MOST_SPLITS:
        what = f"{n_splits:,} splits" if n_splits > 1 else "These models"
        raise ValueError(
            f"{what} would store about {n_bytes:,} bytes, and the limits are max_bytes="
            f"{max_bytes:,.0f} and {MOST_SPLITS:,} splits. Use fewer splits or models, or raise "
            "max_bytes."
        )


def check_merged_size(records: list[Record], max_bytes: float) -> None:
    splits = records[0].splits
    arrays = [splits.train.values, splits.test.values]
    for model in (model for record in records for model in record.models.values()):
        arrays += [each for responses in model.responses.values() for each in responses.values()]
    check_size(sum(each.nbytes for each in arrays), max_bytes)


def methods_of(model: Any) -> list[str]:
    """Those that may come with a fit count too."""
    return [each for each in METHODS if hasattr(model, each) or not hasattr(model, "predict")]


@dataclass(frozen=True)
class Budget:
    """Refuses a record that would be too large, before it is made."""

    target: Target
    max_bytes: float
    #: The methods that each model or run has.
    methods: list[Any]
    include_train: bool = False

    @property
    def _row_bytes(self) -> int:
        k = 0 if self.target.classes is None else len(self.target.classes)
        widths = dict(zip(METHODS, (1 if k else 8, 8 * k, 8 if k == 2 else 8 * k), strict=True))
        return sum(widths.get(method, 0) for own in self.methods for method in {*own, "predict"})

    def check_one_test_set(self) -> None:
        check_size((_POSITION_BYTES + self._row_bytes) * len(self.target.y), self.max_bytes)

    def watch(self, pairs: Iterable[Any], n_splits: int) -> Iterator[Any]:
        """``n_splits`` is how many to expect; 0 if that is not known."""
        used, row_bytes = 0, self._row_bytes
        for done, (train, test) in enumerate(map(as_pair, pairs), 1):
            stored = len(test) + len(train) * (not is_implied(train, test, len(self.target.y)))
            used += _POSITION_BYTES * stored
            used += row_bytes * (len(test) + self.include_train * len(train))
            expected = max(n_splits, done)
            # Splits by group or time vary in size, so only a gross excess is refused early.
            estimate = used * expected // done
            if used > self.max_bytes or estimate > 2 * self.max_bytes or expected > MOST_SPLITS:
                check_size(estimate, self.max_bytes, expected)
            yield train, test
