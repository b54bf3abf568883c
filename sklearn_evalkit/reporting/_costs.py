"""The ways to decide, in money: each model as it predicts or by least cost, and a constant."""

from dataclasses import dataclass, replace

import numpy as np

from .._validation import CodedCosts
from ..analysis import one_pass
from ..evaluation import Evaluation, Tested, record_of, with_constant
from ..inference import Inquiry
from ..metrics import make_cost_scorer
from ._measures import Measure, measure_of
from ._page import (
    Argument,
    PageCell,
    PageColumn,
    Section,
    Tabular,
    estimate_cells,
    number_column,
    text_column,
)
from ._scores import columns_of_duels
from ._standing import Standing, say_the_same
from ._subject import Subject, coded_costs
from ._words import DASH, Interval, all_named, named, number, percent, plain_number, rounded

_MOST_CLASSES_PRINTED = 12


@dataclass(frozen=True)
class Rules:
    given: Subject
    costs: CodedCosts
    #: Its models are the rules, and the cost leads its measures.
    subject: Subject
    #: The name of the best rule that needs no model, and by each other rule's name its model.
    constant: str
    model_of: dict[str, str]

    @classmethod
    def of(cls, given: Subject) -> "Rules":
        record, costs = given.record, coded_costs(given.record, given.costs)
        models, model_of = {}, {}
        # Of rules that cost the same the first leads, so those of the model in use come first.
        for name in sorted(record.models, key=lambda name: name != given.baseline):
            models[name], model_of[name], own = record.models[name], name, given.ev.select(name)
            if name in given.having("predict_proba"):
                key = _unused(f"{name} (by cost)", [*record.models, *models])
                pair = record_of(own.decide(**given.costs).rename({name: key}).merge(own))
                if not say_the_same(pair, name, key, ("predict",)):
                    models[key], model_of[key] = pair.models[key], name
        y, mass = record.target.y, Tested.of_all(record).mass
        codes, rows = range(len(costs.matrix)), np.arange(len(y))
        best = min(codes, key=lambda code: mass @ costs.incurred(y, np.full(len(y), code), rows))
        label = record.target.decode(np.array(best)).item()
        constant = _unused(f"always {label}", [*record.models, *models])
        ev = Evaluation(with_constant(record, constant, best, among=models))
        return cls(given, costs, _about(given, ev, "rules", []), constant, model_of)

    @property
    def recut(self) -> str | None:
        """The model in use, deciding by cost."""
        own = (
            rule for rule, model in self.model_of.items() if rule != model == self.given.baseline
        )
        return next(own, None)

    def cheapest(self, standing: Standing) -> Subject:
        """Each model under its cheaper rule, and the one in use also as it is used."""
        best = {self.model_of.get(rule): rule for rule in reversed(standing.ranked)}
        in_use = self.given.baseline
        names = [name if name == in_use else best.get(name, name) for name in self.given.ev.names]
        names += [best[in_use]] if in_use is not None and best[in_use] != in_use else []
        return _about(self.given, self.subject.ev.select(names), "cheapest", self.given.measures)

    def _mean(self, true: int, decided: int) -> float:
        if (of_rows := self.costs.by_row.get((true, decided))) is None:
            return float(self.costs.matrix[true, decided])
        is_true = self.given.record.target.y == true
        return float(f"{np.mean(of_rows[is_true] if is_true.any() else of_rows):.3g}")

    @property
    def regrets(self) -> tuple[float, float]:
        """What a miss and a false alarm cost beyond the right decision."""
        yes = self.given.record.target.positive()
        miss, alarm = (self._mean(c, 1 - c) - self._mean(c, c) for c in (yes, 1 - yes))
        return miss, alarm

    @property
    def ratio(self) -> float | None:
        """What a miss costs, in false alarms, if that is one positive number."""
        if self.given.positive is None or self.costs.by_row or min(self.regrets) <= 0:
            return None
        return self.regrets[0] / self.regrets[1]

    @property
    def cut_off(self) -> str:
        if self.ratio is None:
            return "wherever that is cheaper"
        return f"from a probability of {rounded(1 / (1 + self.ratio))}"

    @property
    def untuned(self) -> list[str]:
        """The models that rank the rows, but have no probabilities to decide by."""
        having = self.given.having
        return [name for name in having("decision_function") if name not in having("predict_proba")]

    def reservations(self, standing: Standing, advised: str) -> str:
        words = ""
        if self.constant in standing.contenders and advised != self.constant:
            words += f" No model is yet shown to beat {named(self.constant)}, which needs none."
        if self.untuned:
            names = all_named(self.untuned)
            words += f" For lack of probabilities, no other cut-off of {names} was tried."
        return words

    def share_flagged(self, name: str) -> float:
        said, _, weight = one_pass(self.subject.record, name)
        return float(np.average(said == self.given.record.target.positive(), weights=weight))

    def in_words(self, standing: Standing, advised: str) -> str:
        sentences, cost = [], standing.scores.get(advised, Interval(None)).value
        if cost is not None and cost < 0:
            gain = number(-cost, standing.decimals)
            sentences.append(f"A cost below 0 is a gain: {named(advised)} gains {gain} a row.")
        if self.given.positive is None:
            return " ".join(sentences)
        yes, mean = self.given.record.target.positive(), " on average" * bool(self.costs.by_row)
        verbs = ["forgoes" if self._mean(c, 1 - c) <= 0 else "costs" for c in (yes, 1 - yes)]
        miss, alarm = map("{} {}".format, verbs, map(plain_number, self.regrets))
        sentences.append(
            f"To flag a row is to decide on class {named(self.given.positive)}. Beside the right "
            f"decision, a miss {miss} and a false alarm {alarm}{mean}. To decide by cost is to "
            f"flag {self.cut_off}. {named(advised)} flags "
            f"{percent(self.share_flagged(advised))} of the rows."
        )
        return " ".join(sentences)

    def tabulate(self, section: Section, standing: Standing) -> None:
        labels = [*map(str, np.asarray(self.given.ev.classes).tolist())]
        if len(labels) <= _MOST_CLASSES_PRINTED:
            columns = [text_column("True class", labels)]
            for j, label in enumerate(labels):
                means = [self._mean(i, j) for i in range(len(labels))]
                columns.append(number_column(f"Decide {label}", means, plain_number))
            caption = "What one row costs" + " on average" * bool(self.costs.by_row)
            section.blocks.append(Tabular(f"{caption}. Below 0 it is a gain.", columns))
        names = list(standing.scores)
        costs = estimate_cells([*standing.scores.values()], standing.decimals)
        columns = [
            PageColumn(
                PageCell("Rule"), [PageCell(n, model=self.model_of.get(n)) for n in names], False
            ),
            PageColumn(PageCell("Cost a row"), costs),
        ]
        if self.given.positive is not None:
            columns.append(number_column("Flagged", [*map(self.share_flagged, names)], percent))
        lead, _, verdict = columns_of_duels(standing)
        columns += [
            PageColumn(PageCell("Above the lowest"), [PageCell(DASH), *lead.cells]),
            PageColumn(PageCell("Verdict"), [PageCell("lowest"), *verdict.cells], False),
        ] * bool(standing.duels)
        caption = (
            f"{self.subject.with_intervals('The mean cost of a row')}. By cost, a row gets the "
            "class of least expected cost under the model's probabilities; else the model decides "
            "as it predicts. The gaps allow for having picked the lowest."
        )
        section.blocks.append(Tabular(caption, columns))


def _about(given: Subject, ev: Evaluation, code: str, others: list[Measure]) -> Subject:
    """The subject with these models, and with the cost to lead."""
    keywords = ", ".join(f"{key}={key}" for key in given.costs)
    scorer = Argument(make_cost_scorer(**given.costs), f"make_cost_scorer({keywords})")
    record = record_of(ev, given.record.average)
    measures = [measure_of(ev, scorer, "cost per row")]
    measures += [replace(each, models=record.having(each.metric.methods)) for each in others]
    n_asked, inquiry = given.n_asked + 1, Inquiry.of(record)
    return replace(given, ev=ev, inquiry=inquiry, code=code, measures=measures, n_asked=n_asked)


def _unused(name: str, taken: list[str]) -> str:
    return _unused(f"{name}'", taken) if name in taken else name
