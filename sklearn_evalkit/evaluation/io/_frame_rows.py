"""What a long table of predictions says of each row of the data."""

from typing import Any

import numpy as np

from ..._validation import Array, Column, as_list
from ..._warn import warn
from .._sheet import Sheet, from_lines_to_rows
from ._about import READ_AS_TEXT, About, as_written
from ._to_frame import header_of


def named_by_default(sheet: Sheet, about: About, about_rows: dict[str, Any]) -> dict[str, Any]:
    """The arguments, with the names of the columns that serve them."""
    named = {key: sheet.name_of(each) or each for key, each in about_rows.items() if key != "keep"}
    named = sheet.with_self_evident(named | {"keep": about_rows["keep"]})
    if named["ids"] is None and "ids" in sheet.names:
        named["ids"] = "ids"
    for name in sheet.called("ids|item") if about.shared.get("text_ids") else ():
        if not all(isinstance(each, str) for each in Column.of(sheet[name], name).levels):
            raise ValueError(
                f"{sheet.title(name)} held text, and holds numbers now. {READ_AS_TEXT}"
            )
    if named["time"] is None and "time" in sheet.names and about.shared.get("time"):
        named["time"] = "time"
    if named["time"] is None and "time" in sheet.names and "time" not in str(named["keep"]):
        warn("The column 'time' of frame is not used. If it dates the rows, pass time='time'.")
    return named


def kept_columns(sheet: Sheet, about: About) -> dict[str, Column]:
    return {
        name: as_written(sheet[header_of(name)], kind, sheet.title(name))
        for name, kind in about.shared.get("keep", {}).items()
        if header_of(name) in sheet.names
    }


def describe_rows(
    sheet: Sheet, about: About, named: dict[str, Any], row: Array, n_rows: int
) -> dict[str, Any]:
    """A column has a value for each line. Any other array has one for each row of the data."""
    of_data = {key: each for key, each in named.items() if not isinstance(each, str | None)}
    of_data.pop("keep", None)
    if of_data and len(row) == n_rows and (np.diff(row) < 0).any():
        key = next(iter(of_data))
        raise ValueError(
            f"The lines of frame are not in the order of their rows, so {key} could follow either. "
            f"Put it in a column and pass that column's name, or sort frame by 'row'."
        )
    of_lines = sheet.about_lines({key: None if key in of_data else named[key] for key in named})
    kind_of_time = about.kind_of_time if str(named["time"]) == "time" else "time"
    if of_lines["time"] is not None and kind_of_time != "time":
        of_lines["time"] = as_written(of_lines["time"], kind_of_time, "time")
    of_lines["keep"] = kept_columns(sheet, about) | (of_lines["keep"] or {})
    rows = Column.of(row, "row")
    found = from_lines_to_rows(of_lines, rows, "row")
    untested = np.setdiff1d(np.arange(n_rows), rows.levels)
    if not len(untested):
        return found | of_data

    def whole(values: Any, header: str, kind: Any, otherwise: list[Any]) -> Column:
        known = about.untested(header, untested)
        parts = as_written(values, kind, header), as_written(known or otherwise, kind, header)
        listed = np.empty(n_rows, dtype=object)
        for place, part in zip((rows.levels, untested), parts, strict=True):
            listed[place] = np.fromiter([*as_list(part.levels), None], object)[part.codes]
        return as_written(listed, kind, header)

    gaps, kinds = [None] * len(untested), about.shared.get("keep", {})
    if "groups" in found:  # rows of which nothing is known are each a group
        is_written = about.untested("groups", untested) and named["groups"] == "groups"
        groups = found["groups"] if is_written else found["groups"].codes
        found["groups"] = whole(groups, "groups" * bool(is_written), None, (-1 - untested).tolist())
    if "sample_weight" in found:
        ones = [1.0] * len(untested)
        found["sample_weight"] = whole(found["sample_weight"], "sample_weight", None, ones).values
    if "time" in found:
        found["time"] = whole(found["time"], "time", kind_of_time, gaps)
    if "ids" in found:
        ids = np.empty(n_rows, dtype=object)
        ids[rows.levels], ids[untested] = found["ids"], about.untested("ids", untested) or ""
        found["ids"] = ids
    for name, column in found.get("keep", {}).items():
        found["keep"][name] = whole(column, header_of(name), kinds.get(name), gaps)
    return found | of_data
