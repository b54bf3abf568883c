"""Reading back what ``to_frame`` wrote beside the predictions."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..._validation import Array, Column, Holds, as_list, check_labels, read_only
from .._parameters import from_json
from .._record import ModelRecord, Record
from .._sheet import Sheet
from ._given import as_read_from_text, with_zeros
from ._storage import FACTS
from ._to_frame import ABOUT

READ_AS_TEXT = (
    "Read that column as text: give read_csv dtype={<its header>: str}, keep_default_na=False and "
    "na_values=['']. Or use Evaluation.save in place of a CSV file."
)
_READ_AS_MISSING = "(?i)|#?n/?a|-?nan|null|none|<na>"
_OF_A_MODEL = (*FACTS, "samples", "failed", "name")


@dataclass(frozen=True)
class About:
    """All is empty for a frame that was made elsewhere."""

    shared: dict[str, Any]
    by_model: dict[str, dict[str, Any]]

    @classmethod
    def of(cls, sheet: Sheet) -> "About":
        about = cls({}, {})
        if not {ABOUT, "model"} <= set(sheet.names):
            return about
        entries, models = Column.of(sheet[ABOUT], ABOUT), sheet.key("model")
        texts = enumerate(entries.levels.tolist())
        ours = {code: json.loads(text) for code, text in texts if re.match(r'\{["}]', str(text))}
        if entries.levels.tolist() in ([], [""]):
            raise ValueError(
                f"The column {ABOUT!r} of frame is empty, so the lines that held the positive "
                "class or the like were filtered out. Keep each model's first line, or drop it."
            )
        for line in np.flatnonzero(np.isin(entries.codes, list(ours))):
            facts, model = ours[entries.codes[line]], str(models.levels[models.codes[line]])
            about.by_model[model] = {key: facts[key] for key in facts if key in _OF_A_MODEL}
            for key in facts.keys() - _OF_A_MODEL:
                if about.shared.setdefault(key, facts[key]) != facts[key]:
                    raise ValueError(
                        f"frame joins evaluations that differ in {key}. Read each by itself, or "
                        f"drop the column {ABOUT!r} and pass what it held as arguments."
                    )
        return about

    @property
    def kind_of_time(self) -> Any:
        """For ``as_written``: the periods in order, if they are no dates or numbers."""
        kind = self.shared.get("time")
        return kind if isinstance(kind, dict) else "time"

    def failed(self, model: str) -> list[int]:
        return list(self.by_model.get(model, {}).get("failed", []))

    def untested(self, column: str, rows: Array) -> list[Any] | None:
        """The column's values for these rows, which have no line."""
        known = self.shared.get("untested", {})
        return from_json(known.get(column)) if known.get("row") == rows.tolist() else None

    def applied_to(self, record: Record) -> Record:
        models = [self._model(name, model, record) for name, model in record.models.items()]
        for name, (place, n_runs) in self.shared.get("absent", {}).items():
            failed = read_only(np.ones(n_runs or len(record.splits), dtype=bool))
            models.insert(place, (name, ModelRecord({"test": {}}, failed, n_runs)))
        target = replace(record.target, singled_out=self.shared.get("singled_out"))
        if "order" in self.shared:
            target = replace(target, order=check_labels(self.shared["order"], "order"))
        return replace(record, target=target).with_models(dict(models))

    def _model(self, name: str, model: ModelRecord, record: Record) -> tuple[str, ModelRecord]:
        facts = dict(self.by_model.get(name, {}))
        written, failed = facts.pop("name", name), facts.pop("failed", [])
        if "samples" in facts:
            facts["samples"] = tuple(facts["samples"])
        if failed and record.splits.is_fitted:
            model = _with_failed_runs(model, failed, record.splits.n_rows)
        is_same = as_read_from_text(written) == as_read_from_text(name)
        return written if is_same else name, replace(model, **facts)


def _with_failed_runs(model: ModelRecord, failed: list[int], n_rows: int) -> ModelRecord:
    n_runs = model.n_entries + len(failed)
    is_failed = np.isin(np.arange(n_runs), failed)
    test = {
        method: read_only(with_zeros(values, is_failed.repeat(n_rows)))
        for method, values in model.responses["test"].items()
    }
    return replace(model, responses={"test": test}, failed=is_failed, n_runs=n_runs)


def as_written(values: Any, kind: Any, name: str) -> Column:
    """Undo a CSV file. ``kind`` is "time", the levels as they were, or None."""
    column = Column.of(values, name)
    if kind == "time":
        return column.as_times(name).plain()
    if not isinstance(kind, list | dict):
        return column
    written = kind["times"] if isinstance(kind, dict) else kind
    level_of = {as_read_from_text(each): each for each in written} | {v: v for v in written}
    seen = as_list(column.levels)
    levels = [level_of.get(each, level_of.get(as_read_from_text(each), each)) for each in seen]
    has_gaps, are_texts = column.codes.min() < 0, all(isinstance(each, str) for each in seen)
    as_numbers = {*map(as_read_from_text, levels)}
    for level in set(written) - set(levels):
        is_merged = not are_texts and as_read_from_text(level) in as_numbers
        if is_merged or (has_gaps and re.fullmatch(_READ_AS_MISSING, str(level))):
            raise ValueError(f"{name} has lost its value {level!r}. {READ_AS_TEXT}")
    restored = Column.of(levels, name).among(written)
    holds = Holds.TIMES if isinstance(kind, dict) else restored.holds
    return Column(restored.levels, np.append(restored.codes, -1)[column.codes], holds)
