"""Who leads on one measure, in words that claim no more than the tests."""

from dataclasses import dataclass
from typing import Any

from ..analysis import against_the_leader, compare, leaderboard
from ..inference import Inquiry
from ._page import Argument, Section
from ._subject import ALPHA, Measure
from ._words import Estimate, all_named, decimals_for, named, p_equals, with_interval


@dataclass(frozen=True)
class Duel:
    """A test of two models. The first has the better score."""

    first: str
    second: str
    #: How much better the first is, on the splits that both have.
    lead: Estimate
    pvalue: float | None
    winner: str | None


@dataclass(frozen=True)
class Standing:
    measure: Measure
    #: As the page shows them, from the best score down. A model without a score is missing.
    scores: dict[str, Estimate]
    #: The top model against each other one, allowing for its being picked from the data.
    duels: list[Duel]

    @classmethod
    def of(cls, section: Section, view: Argument, measure: Measure, table: Any) -> "Standing":
        """``table`` is the summary of this measure."""
        rows = [row for row in table if row.estimate is not None]
        rows.sort(key=lambda row: -row.estimate)
        scores = {r.model: measure.shown(Estimate(r.estimate, r.low, r.high)) for r in rows}
        if len(scores) < 2:
            return cls(measure, scores, [])
        # Half of alpha makes each verdict agree with a two-sided interval.
        section.note_call(leaderboard, view, measure.scoring, alpha=ALPHA / 2)
        section.note_call(compare, view, measure.scoring, baseline=next(iter(scores)))
        rows = against_the_leader(view.value, measure.scoring.value, ALPHA, section.average)
        duels = [
            Duel(r.model_a, r.model_b, Estimate(r.difference, r.low, r.high), r.pvalue, r.winner)
            for r in rows
        ]
        place = {name: position for position, name in enumerate(scores)}
        return cls(measure, scores, sorted(duels, key=lambda duel: place[duel.second]))

    @property
    def top(self) -> str:
        return next(iter(self.scores))

    @property
    def is_settled(self) -> bool:
        return all(duel.winner == self.top for duel in self.duels)

    @property
    def decimals(self) -> int:
        return decimals_for(self.scores.values())

    @property
    def decimals_of_leads(self) -> int:
        return max(self.decimals, decimals_for([duel.lead for duel in self.duels], 1))

    def headline(self, inquiry: Inquiry) -> str:
        label = self.measure.label
        if not self.scores:
            return f"No model could be scored by {label}."
        top, duels = self.top, self.duels
        if inquiry.record.design.leak:
            return "The test rows leak into training, so these scores cannot be trusted."
        if not duels:
            score = with_interval(self.scores[top], self.decimals)
            return f"The {label} of {named(top)} is {score}."
        if self.is_settled:
            if len(duels) == 1:
                return f"{named(top)} is better than {named(duels[0].second)} by {label}."
            return f"{named(top)} is the best of the {len(self.scores)} models by {label}."
        extreme = "lowest" if self.measure.is_loss else "highest"
        if self.scores[top].value == self.scores[duels[0].second].value:
            extreme = f"joint {extreme}"
        claim = f"{named(top)} has the {extreme} {label}, but"
        if stronger := [duel.second for duel in duels if duel.winner == duel.second]:
            return f"{claim} it loses to {all_named(stronger)} on the splits that they share."
        if close := [d.second for d in duels if d.winner is None and d.pvalue is not None]:
            return f"{claim} the data cannot tell it from {all_named(close, 'or')}."
        untested = [duel.second for duel in duels if duel.pvalue is None]
        return f"{claim} it could not be tested against {all_named(untested, 'or')}."

    def details(self) -> str:
        if not self.scores:
            return "The notes under the scores say why."
        top, duels = self.top, self.duels
        if not duels:
            return (
                f"{self.measure.direction.capitalize()}. There is no other model to compare with."
            )
        score = with_interval(self.scores[top], self.decimals)
        sentences = [f"{named(top)} scores {score}, where {self.measure.direction}."]
        if duels[0].lead.value is not None:
            sentences.append(self._lead_in_words(duels[0]))
        beaten = [duel.second for duel in duels if duel.winner == top]
        if beaten and not self.is_settled:
            sentences.append(f"The tests do show it to be better than {all_named(beaten)}.")
        if any(duel.winner is None and duel.pvalue is not None for duel in duels):
            sentences.append("Models that cannot be told apart may still differ.")
        return " ".join(sentences)

    def _lead_in_words(self, duel: Duel) -> str:
        decimals = self.decimals_of_leads
        rival = named(duel.second)
        if len(self.scores) > 2:
            rival = f"the runner-up, {rival},"
        words = f"Its lead over {rival} is {with_interval(duel.lead, decimals)}"
        if duel.pvalue is None:
            return f"{words}, which is not tested."
        n_tests = sum(each.pvalue is not None for each in self.duels)
        allowance = f" after allowing for {n_tests:,} comparisons" if n_tests > 1 else ""
        return f"{words}, with {p_equals(duel.pvalue)}{allowance}."
