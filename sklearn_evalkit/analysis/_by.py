"""Asking a question of each subgroup in turn."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from ..evaluation import Subgroup, subgroups_of
from ..inference import Inquiry, Tested
from ._table import Row, Table, subgroup_text


class Part(NamedTuple):
    """The rows that a question is about: a subgroup, or else all of them."""

    inquiry: Inquiry
    subgroup: Subgroup | None

    @property
    def fields(self) -> dict[str, Any]:
        """What a table's row says of the subgroup."""
        if self.subgroup is None:
            return {}
        column, label, *_ = self.subgroup
        return {"column": column, "subgroup": label, "n": Tested.of_all(self.inquiry.record).n_rows}

    @property
    def note(self) -> str:
        if self.subgroup and self.subgroup.is_a_group:
            return (
                "Each subgroup is one group. Its interval comes from its own rows, taken as "
                "independent, and is about the fits that tested it."
            )
        if self.subgroup and self.subgroup.is_of_predictions:
            steps = "rows" if self.inquiry.record.target.time is None else "periods"
            return f"The horizon is the number of {steps} since the last one that was trained on."
        if self.subgroup is None or not self.subgroup.n_cut:
            return ""
        return (
            f"{self.subgroup.column or 'by'} has {self.subgroup.n_cut:,} distinct values, and is "
            "cut at its quartiles. If they are names, as the numbers of hospitals are, pass them "
            "as text or as a categorical."
        )

    @property
    def text(self) -> str | None:
        if self.subgroup is None:
            return None
        return subgroup_text(self.subgroup.label, self.subgroup.column)


def parts_of(inquiry: Inquiry, by: Any) -> Iterator[Part]:
    if by is None:
        yield Part(inquiry, None)
        return
    subgroups = subgroups_of(by, inquiry.record)
    for _, of_column in groupby(subgroups, lambda each: each.column):
        members = list(of_column)
        views = inquiry.within(members) if len(members) > 1 else [inquiry]
        yield from map(Part, views, members)


class TrimmedTable(Table[Row]):
    """Leaves out the fields that were not asked for."""

    def __init__(
        self, rows: Iterable[Row], notes: Iterable[str], unused: Iterable[str] = ()
    ) -> None:
        super().__init__(rows, notes)
        has_columns = getattr(self[0], "column", None) is not None
        self._unused = {*unused} if has_columns else {*unused, "column"}


def in_order(by_part: list[list[Row]]) -> list[Row]:
    """From each subgroup's rows to rows in which the subgroup varies fastest."""
    return [row for of_question in zip(*by_part, strict=True) for row in of_question]
