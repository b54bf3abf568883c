"""What a report is about: the user's arguments, checked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .._validation import CodedCosts, check_costs, check_count, priced
from ..analysis import Table, summarize
from ..evaluation import Evaluation, Features, Record, order_by_index, record_of, subgroups_of
from ..inference import Inquiry
from ..metrics import priced_on
from ._measures import Measure, measures_of
from ._page import Argument, Section
from ._words import all_named

ALPHA = 0.05
#: Beyond the scores and their tests, the page examines this many of the top models.
MOST_EXAMINED = 12
_ENOUGH_PREDICTIONS, _ENOUGH_SPLITS = 1_000_000, 5
_MOST_ROWS_LISTED = 1000


@dataclass(frozen=True)
class Subject:
    ev: Evaluation
    inquiry: Inquiry
    #: The first one decides the opening.
    measures: list[Measure]
    #: How many of them, from the first, the user asked for; at least one.
    n_asked: int
    by: Argument | None
    #: ``cost_matrix`` and perhaps ``labels``, as keyword arguments. Empty without costs.
    costs: dict[str, Any]
    baseline: str | None
    X: Argument | None
    n_listed: int
    #: By the code of their call, the summaries that several sections read.
    summaries: dict[str, Table[Any]] = field(default_factory=dict)
    #: What the listed calls name ``ev``.
    code: str = "ev"
    #: How many of the splits its views hold; None for all.
    n_splits: int | None = None

    @classmethod
    def of(
        cls,
        ev: Evaluation,
        scoring: Any,
        *,
        by: Any,
        cost_matrix: Any,
        labels: Any,
        baseline: str | None,
        X: Any,
        rows: int,
        average: str,
    ) -> "Subject":
        record = record_of(ev, average, takes_items=True)
        if not record.fitted_names:
            raise ValueError("Every fit failed, so there is nothing to report. Mend the models.")
        if by is not None:
            subgroups_of(by, record)
        if baseline is not None and baseline not in record.fitted_names:
            raise ValueError(
                f"baseline must be one of the models that were fitted, {record.fitted_names}; got "
                f"{baseline!r}."
            )
        if X is not None and (n_given := Features(X).X.shape[0]) != len(record.target.y):
            raise ValueError(
                f"X has {n_given:,} rows, but the Evaluation has {len(record.target.y):,} "
                f"{record.target.noun}s. Pass one row for each, in their order."
            )
        if check_count(rows, "rows", minimum=0) > _MOST_ROWS_LISTED:
            raise ValueError(f"rows is at most {_MOST_ROWS_LISTED:,}. For more, use hard_rows.")
        if X is not None:
            order_by_index(X, record.target, "X")
            scoring = priced_on(X, scoring)
            cost_matrix = (
                priced(cost_matrix, X) if isinstance(cost_matrix, Mapping) else cost_matrix
            )
        if costs := _checked_costs(record, cost_matrix, labels):
            record = _with_a_positive_class(record, costs)
            ev = Evaluation(replace(record, average="auto"))
        inquiry = Inquiry.of(record)
        measures = measures_of(ev, inquiry, scoring)
        return cls(
            ev,
            inquiry,
            measures,
            n_asked=1 if scoring is None and not record.target.scores else len(measures),
            by=_subgroups(by),
            costs=costs,
            baseline=baseline,
            X=None if X is None else Argument(X, "X"),
            n_listed=int(rows),
        )

    @property
    def record(self) -> Record:
        return self.inquiry.given

    @property
    def noun(self) -> str:
        return self.record.target.noun

    @property
    def positive(self) -> Any:
        """The label of the class that is flagged; None unless that is one of two, and known."""
        target = self.record.target
        is_binary = target.classes is not None and len(target.classes) == 2
        return target.positive_label() if is_binary and target.known_positive is not None else None

    def for_details(self) -> "Subject":
        """Millions of predictions of the same rows draw no other curve than a part of them."""
        design, sizes = self.record.design, self.record.splits.test.sizes
        n_splits = max(int(sizes.cumsum().searchsorted(_ENOUGH_PREDICTIONS)) + 1, _ENOUGH_SPLITS)
        are_alike = design.kind in ("hold_out", "bootstrap") and not design.leak
        has_failed = any(model.failed.any() for model in self.record.models.values())
        is_spared = are_alike and not has_failed and n_splits < len(sizes)
        return replace(self, n_splits=n_splits) if is_spared else self

    def section(self, title: str) -> Section:
        section = Section(title, average=self.record.average)
        if self.n_splits is not None:
            section.notes.append(
                f"From the first {self.n_splits} of the {len(self.record.splits)} splits."
            )
        return section

    def with_intervals(self, caption: str) -> str:
        return caption if self.inquiry.obstacle() else f"{caption}, with 95% intervals"

    def view(self, names: Sequence[str]) -> Argument:
        if self.n_splits is not None:
            code = f"{self.code}.select({list(names)!r}, n_splits={self.n_splits})"
            return Argument(self.ev.select(names, n_splits=self.n_splits), code)
        if list(names) == self.ev.names:
            return Argument(self.ev, self.code)
        return Argument(self.ev.select(names), f"{self.code}.select({list(names)!r})")

    def scores(self, section: Section, measure: Measure) -> Table[Any]:
        """Asked once, so that a number is the same wherever it stands."""
        lacking = set(self.record.fitted_names) - set(measure.models)  # one that failed gets a note
        view, scoring = self.view([n for n in self.ev.names if n not in lacking]), measure.scoring
        key = f"{view.code}, {scoring.code}"
        if key not in self.summaries:
            options = section.note_call(summarize, view, scoring)
            # Under its label, which the notes then use.
            labelled = {measure.label.partition(" within ")[0]: scoring.value}
            is_named = bool(self.record.target.scores)
            self.summaries[key] = summarize(
                view.value, scoring.value if is_named else labelled, **options
            )
        return self.summaries[key]

    def top(self, ranked: Sequence[str], most: int) -> tuple[list[str], str]:
        """The first models and the one in use, in their given order; and words for a caption."""
        chosen = sorted(ranked, key=lambda name: name not in (ranked[0], self.baseline))[:most]
        remark = f" It shows {len(chosen)} of the {len(ranked)} models." * (len(ranked) > most)
        return [name for name in self.ev.names if name in chosen], remark

    def having(self, *methods: str) -> list[str]:
        return self.record.having(methods)

    def left_out(self, names: Sequence[str], lacking: str) -> str:
        """A sentence on the models that were fitted, but are not among ``names``."""
        others = [name for name in self.record.fitted_names if name not in names]
        if not others:
            return ""
        return f"Left out, for lack of {lacking}: {all_named(others)}."


def _subgroups(by: Any) -> Argument | None:
    """In a list, a column's name stays with its values."""
    if isinstance(by, str):
        return Argument([by], "[by]")
    return None if by is None else Argument(by, "by")


def _checked_costs(record: Record, cost_matrix: Any, labels: Any) -> dict[str, Any]:
    if cost_matrix is None:
        if labels is not None:
            raise ValueError("labels gives the order of a cost_matrix. Pass that too, or neither.")
        return {}
    if record.target.classes is None:
        have = "ev holds scores of items" if record.target.scores else "the models are regressors"
        raise ValueError(f"cost_matrix needs classifiers, but {have}.")
    return {"cost_matrix": cost_matrix} | ({} if labels is None else {"labels": labels})


def coded_costs(record: Record, costs: dict[str, Any]) -> CodedCosts:
    given = check_costs(costs["cost_matrix"], costs.get("labels"), by_row=True)
    return given.for_data(np.asarray(record.target.classes), record.splits.n_rows)


def _with_a_positive_class(record: Record, costs: dict[str, Any]) -> Record:
    """If none of two is named, it is the one whose errors cost more. The page names it."""
    coded, target = coded_costs(record, costs), record.target
    if len(coded.matrix) != 2 or target.known_positive is not None:
        return record
    errors = [np.mean(coded.by_row.get((c, 1 - c), coded.matrix[c, 1 - c])) for c in (0, 1)]
    label = target.decode(np.array(int(errors[1] >= errors[0]))).item()
    return replace(record, target=replace(target, pos_label=label))
