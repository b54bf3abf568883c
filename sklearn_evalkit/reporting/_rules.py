"""The ways to decide: each model as it predicts or by least cost, and the best constant."""

from dataclasses import dataclass

import numpy as np

from .._validation import CodedCosts, check_costs
from ..analysis import one_pass
from ..evaluation import Evaluation, Record, Tested, record_of, with_constant
from ._page import Argument
from ._standing import say_the_same
from ._subject import Subject
from ._words import named, rounded

_BY_COST = " (by cost)"


@dataclass(frozen=True)
class DecisionRule:
    #: None for the constant decision.
    model: str | None
    #: As a table's cell, and within a sentence.
    short: str
    words: str
    is_by_cost: bool = False


@dataclass(frozen=True)
class Rules:
    subject: Subject
    costs: CodedCosts
    #: Its models are the keys of ``by_name``.
    ev: Evaluation
    by_name: dict[str, DecisionRule]
    #: Of two classes, the code of the one that is flagged.
    flagged: int | None

    @classmethod
    def of(cls, subject: Subject) -> "Rules":
        record, target = subject.record, subject.record.target
        assert target.classes is not None
        given = check_costs(subject.costs["cost_matrix"], subject.costs.get("labels"), by_row=True)
        costs = given.for_data(target.classes, len(target.y))
        means = _costs_of_constants(record, costs)
        flagged = _flagged_class(record, costs)
        models, by_name = {}, {}
        for name in subject.having("predict"):
            models[name] = record.models[name]
            by_name[name] = DecisionRule(name, "as it predicts", f"{named(name)}, as it predicts")
        for name in subject.having("predict_proba"):
            decided = subject.ev.select(name).decide(**subject.costs)
            key = _unused(name + _BY_COST, [*record.models, *models])
            pair = record_of(decided.rename({name: key}).merge(subject.ev.select(name)))
            if not say_the_same(pair, name, key, ("predict",)):
                models[key] = pair.models[key]
                by_name[key] = DecisionRule(
                    name, "by cost", f"{named(name)}, deciding by cost", True
                )
        if not models:
            raise ValueError("cost_matrix needs labels or probabilities, and no model has any.")
        best = int(means.argmin())
        label = target.classes[best].item()
        words = f"deciding {named(label)} for every row"
        if flagged is not None:
            words = "flagging everybody" if best == flagged else "flagging nobody"
        key = _unused(f"always {label}", [*record.models, *models])
        ev = Evaluation(with_constant(record, key, best, among=models))
        return cls(
            subject,
            costs,
            ev,
            {key: DecisionRule(None, f"always {label}", words)} | by_name,
            flagged,
        )

    @property
    def constant(self) -> str:
        return next(iter(self.by_name))

    def under(self, chosen: list[str]) -> Argument:
        """The evaluation with these rules, at most one a model, as its models' own."""
        subject = self.subject
        by_cost = [
            str(rule.model) for rule in map(self.by_name.__getitem__, chosen) if rule.is_by_cost
        ]
        if not by_cost:
            return subject.view(subject.ev.names)
        ev, code = subject.view([name for name in subject.ev.names if name in by_cost])
        keywords = ", ".join(f"{key}={key}" for key in subject.costs)
        ev, code = ev.decide(**subject.costs), f"{code}.decide({keywords})"
        if others := [name for name in subject.ev.names if name not in by_cost]:
            rest = subject.view(others)
            ev = ev.merge(rest.value).select(subject.ev.names)
            code += f".merge({rest.code}).select(ev.names)"
        return Argument(ev, code)

    def share_flagged(self, name: str) -> float:
        said, _, weight = one_pass(record_of(self.ev), name)
        return float(np.average(said == self.flagged, weights=weight))

    @property
    def ratio(self) -> float | None:
        """What a miss costs, in false alarms, if that is one positive number."""
        if self.flagged is None or self.costs.by_row:
            return None
        yes, no, matrix = self.flagged, 1 - self.flagged, self.costs.matrix
        miss, alarm = matrix[yes, no] - matrix[yes, yes], matrix[no, yes] - matrix[no, no]
        return float(miss / alarm) if miss > 0 and alarm > 0 else None

    def cut_off(self, name: str) -> str | None:
        """The probability above which a rule flags a row, if there is one."""
        if self.by_name[name].is_by_cost:
            return None if self.ratio is None else rounded(1 / (1 + self.ratio))
        record = record_of(self.ev)
        if self.flagged is None or "predict_proba" not in record.responses(name, "test"):
            return None
        said, proba = (
            record.batch_of_splits(name, method, record.usable(name), pooled=True)[1].response
            for method in ("predict", "predict_proba")
        )
        is_flagged, chance = said == self.flagged, proba[:, self.flagged]
        below, above = chance[~is_flagged].max(initial=0), chance[is_flagged].min(initial=1)
        if below <= 0.5 <= above:
            return "0.5"
        return rounded((below + above) / 2) if below < above else None


def _costs_of_constants(record: Record, costs: CodedCosts) -> np.ndarray:
    y, mass = record.target.y, Tested.of_all(record).mass
    rows = np.arange(len(y))
    return np.array(
        [mass @ costs.incurred(y, np.full(len(y), c), rows) for c in range(len(costs.matrix))]
    )


def _flagged_class(record: Record, costs: CodedCosts) -> int | None:
    """The positive class; if none is named, the one whose errors cost more. The page names it."""
    if len(costs.matrix) != 2:
        return None
    if record.target.known_positive is not None:
        return record.target.known_positive
    errors = [np.mean(costs.by_row.get((c, 1 - c), costs.matrix[c, 1 - c])) for c in (0, 1)]
    return int(errors[1] >= errors[0])


def _unused(name: str, taken: list[str]) -> str:
    return _unused(f"{name}'", taken) if name in taken else name
