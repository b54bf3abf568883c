"""Asking a question of each subgroup in turn."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from .._sentences import Note, note
from ..evaluation import Subgroup, subgroups_of
from ..inference import Inquiry
from ._table import Row, Table, subgroup_text

#: Earlier releases pickled tables under this name.
TrimmedTable = Table


class Part(NamedTuple):
    """The rows that a question is about: a subgroup, or else all of them."""

    inquiry: Inquiry
    subgroup: Subgroup | None

    def fields(self, *names: str) -> dict[str, Any]:
        """What a table's row on these models says of the subgroup."""
        if self.subgroup is None:
            return {}
        column, label, *_ = self.subgroup
        return {"column": column, "subgroup": label, "n": self.inquiry.n_rows(*names)}

    @property
    def note(self) -> Note | None:
        if self.subgroup and self.subgroup.is_a_group:
            return note("subgroups.groups")
        if self.subgroup and self.subgroup.is_of_predictions:
            steps = "rows" if self.inquiry.record.target.time is None else "periods"
            return note("subgroups.horizon", steps=steps)
        if self.subgroup is None or not self.subgroup.n_cut:
            return None
        return note(
            "subgroups.quartiles", column=self.subgroup.column or "by", n=self.subgroup.n_cut
        )

    @property
    def text(self) -> str | None:
        if self.subgroup is None:
            return None
        return subgroup_text(self.subgroup.label, self.subgroup.column)


def parts_of(inquiry: Inquiry, by: Any, *, with_empty: bool = False) -> Iterator[Part]:
    """``with_empty`` adds the categories that no row has."""
    if by is None:
        yield Part(inquiry, None)
        return
    subgroups = [each for each in subgroups_of(by, inquiry.record) if with_empty or len(each.rows)]
    for _, of_column in groupby(subgroups, lambda each: each.column):
        members = list(of_column)
        views = inquiry.within(members) if len(members) > 1 else [inquiry]
        yield from map(Part, views, members)


def in_order(by_part: list[list[Row]]) -> list[Row]:
    """From each subgroup's rows to rows in which the subgroup varies fastest."""
    return [row for of_question in zip(*by_part, strict=True) for row in of_question]
