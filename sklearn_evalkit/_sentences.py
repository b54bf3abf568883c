"""Every note that an answer can carry, written once.

A key is a note's kind, and after a dot one of that kind's sentences. Code decides by the kind, and
never by the words. A sentence is a ``str.format`` template, in which ``{models}`` lists the models.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

_MOST_NAMED = 5


@dataclass(frozen=True)
class Note:
    """One thing that a :class:`Table` must be read with.

    Attributes
    ----------
    kind : str
        What it is about, such as ``"leak"``. The :ref:`kinds <note-kinds>` are stable; the words
        may change.
    level : {"caution", "detail"}
        A caution could change what the reader does, and is always printed.
    text : str
        The finding, for any reader.
    advice : str or None
        What a programmer can do about it.
    models : tuple of str
        The models that it concerns; empty if that is all of them.

    See Also
    --------
    Table : Its ``notes`` are these, and its ``footer`` is their text.

    Examples
    --------
    >>> from sklearn_evalkit import Evaluation, summarize
    >>> ev = Evaluation.from_test_set([0.0, 2.0, 4.0], {"mine": {"predict": [1.0, 2.0, 3.0]}})
    >>> notes = summarize(ev, "neg_mean_absolute_percentage_error").notes
    >>> [note.kind for note in notes if note.level == "caution"]
    ['true_zeros']
    """

    kind: str
    level: Literal["caution", "detail"]
    text: str
    advice: str | None = None
    models: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.text if self.advice is None else f"{self.text} {self.advice}"


def note(key: str, /, *models: str, **fields: Any) -> Note:
    """The sentence of that key, about these models and with its blanks filled."""
    blank, fields = SENTENCES[key], fields | {"models": listed(models)}
    advice = blank.advice and blank.advice.format(**fields)
    return Note(key.partition(".")[0], blank.level, blank.text.format(**fields), advice, models)


def merged(notes: Iterable[Note]) -> list[Note]:
    """Notes that say the same of several models, as "a: words" and "b: words" do, become one."""
    about: dict[tuple[Note, bool], dict[str, None]] = {}
    for each in notes:
        words = each.text.removeprefix(f"{listed(each.models)}: ")
        key = replace(each, text=words, models=()), words != each.text
        about.setdefault(key, {}).update(dict.fromkeys(each.models))
    return [
        replace(each, text=f"{listed([*names])}: " * is_named + each.text, models=tuple(names))
        for (each, is_named), names in about.items()
    ]


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def counted(total: int, noun: str) -> str:
    return f"{total:,} {noun if total == 1 else noun + 's'}"


_caution, _detail = partial(Note, "", "caution"), partial(Note, "", "detail")
_NO_TEST = "There are no intervals and no tests, because "
_BLOCKS = "use time=... and RollingOrigin, with several test blocks of many rows each"
_GIVE_POS_LABEL = (
    "Give the function an argument pos_label=None and compare y_true with it: it then gets the "
    "positive class and that class's scores."
)

SENTENCES: dict[str, Note] = {
    # Verdicts, printed above the rows.
    "verdict.winner": _detail("At the {alpha:g} level, {winner} is better than {loser} by {by}."),
    "verdict.no_winner": _detail("By {by}, the data cannot tell whether {a} or {b} is better."),
    "verdict.untested": _detail("Nothing could be tested, so there is no verdict."),
    "verdict.pairs": _detail("At the {alpha:g} level, {n} of the {n_pairs} pairs differ by {by}."),
    "verdict.clear_by_chance": _detail(
        "With so many tests, a row whose own interval is clear of 0 can still be undecided, as "
        "{n} here {verb}."
    ),
    "verdict.best": _detail("At the {alpha:g} level, {models} is the best by {by}."),
    "verdict.contenders": _detail("By {by}, any of these could be the best: {models}."),
    "verdict.gaps": _detail("At the {alpha:g} level, {n} of the {n_tests} tests find a gap."),
    "verdict.pass": _detail("PASS: {models} meets every condition{directions}."),
    "verdict.pass_on_the_whole": _detail(
        "PASS: {models} meets every condition{directions} on all the {noun}s, and no subgroup is "
        "shown to fail."
    ),
    "verdict.subgroups": _detail("Could not be judged: {subgroups}; {n:,} of {n_all:,} subgroups."),
    "verdict.threshold": _detail("{models}: flag {label!r} from a probability of {threshold}."),
    "verdict.no_threshold": _detail(
        "{models}: no threshold is shown to meet the minimums. The most that can be promised is "
        "{most}, at {threshold:.4g}."
    ),
    "verdict.no_promise": _detail("{models}: nothing can be promised, because {why}."),
    "verdict.fail": _detail("FAIL: {what} is {standing}, and {limit}."),
    "verdict.undecided": _detail("UNDECIDED: {what} is {standing}, but may be {range}.{outlook}"),
    "verdict.unjudged": _detail("UNDECIDED: {what} cannot be judged, because {why}."),
    "verdict.more": _detail("{n:,} more do not pass; see the table."),
    "verdict.no_segment": _detail("No weak segment was found. In {share} of the {noun}s, {hides}."),
    "verdict.no_search": _detail("Nothing was searched, so nothing is known of weak segments."),
    "verdict.ranks": _detail(
        "By Friedman's test the models as a whole {verdict} (F = {statistic:.3f}, permutation "
        "p = {pvalue:.3g})."
    ),
    # Scopes, printed below the rows as one paragraph.
    "scope.intervals": _detail("{what} from {source}, for {estimand}."),
    "scope.no_intervals": _detail("From {design}, with no intervals."),
    "scope.options": _detail("{metric} has {options}."),
    "scope.bold": _detail("In bold: the models that could be the best.{losses}"),
    "scope.no_bold": _detail("No model could be tested, so none is in bold.{losses}"),
    "scope.dagger": _detail("A dagger marks a model that cannot be told from the best {where}."),
    "scope.cut_short": _detail(
        "The first {kept} of {n:,} rows.", "For the rest, slice or print the table."
    ),
    "scope.gap_of_rest": _detail("{metric} in each subgroup minus that on all the other {noun}s."),
    "scope.classes": _detail("Each class against the rest."),
    "scope.probabilities": _detail("The probabilities of {whose}."),
    "scope.importance": _detail("The {metric} that is lost when a feature is {how}."),
    "scope.learning": _detail("{metric} by training size. At the full size:"),
    "scope.candidates": _detail(
        "Each candidate minus the best, in the search's {key}, from {design}."
    ),
    "scope.best": _detail("The best of {n} by {by}, from {design}."),
    "scope.segments": _detail("The mean {what}, from {source}."),
    "scope.against": _detail(
        "On all the rows it is {mean:.4g}. A segment is weak where it is above 0, and above that "
        "of the rest."
    ),
    "scope.planning": _detail(
        "The {noun}s that would {aim}, if they are like those of this pilot and the design is "
        "again {design}. low and high are the pilot's own doubt about that."
    ),
    "scope.costs": _detail(
        "A ratio is the cost of missing a {positive!r} over that of a false alarm, where "
        "{share:.1%} of {of_what} {positive!r}. From {source}."
    ),
    "scope.hard_rows": _detail(
        "The {n} of {n_rows:,} tested rows with the greatest mean {loss} over the models, from "
        "{design}. row is a position, counted from 0."
    ),
    "scope.hard_items": _detail(
        "The {n} of {n_items:,} items with the {extreme} mean {score} over the models. row is a "
        "position in ev.ids, counted from 0."
    ),
    "scope.point632": _detail(
        "From {design}. point632_plus estimates the score of the model fitted on all {n_rows:,} "
        "rows; out_of_bag understates it, and apparent overstates it."
    ),
    "scope.parts": _detail("The parts of the {loss} loss, from {design}{training}."),
    "scope.noise": _detail(
        "The bias column is bias + noise: only truth or replicates can part them."
    ),
    "scope.ranks": _detail("Average ranks{by} over {n} data sets; 1 is best."),
    "scope.letters": _detail(
        "Models that share a letter cannot be told apart by {test}. That does not show that they "
        "are equal."
    ),
    # Of the design.
    "leak.rows": _caution(
        _NO_TEST + "some rows are on both sides of a split, so the scores are too good.",
        "Mend the splits.",
    ),
    "leak.time": _caution(
        _NO_TEST + "some splits train on a test row's future, so the scores are too good.",
        "Leave out cv, or use RollingOrigin.",
    ),
    "leak.groups": _caution(
        _NO_TEST
        + "a group is on both sides of a split, so the scores are too good for new groups.",
        "{fix}",
    ),
    "leak.ranks": _caution(
        "There is no test, because some scores may be too good: a model may have seen its test "
        "rows.",
        "Mend that, or leave out the model or the data set.",
    ),
    "frozen": _caution(
        "{models}: nothing is tested, because a part of the model was fitted beforehand, perhaps "
        "on the rows that test it.",
        "For a fitted model give evaluate cv='prefit' and new rows; if the part never saw these "
        "rows, give it trust_frozen=True.",
    ),
    "design.unknown": _caution(
        _NO_TEST + "no method is known to be valid for these splits.",
        "Use {splits}. If the splits are by group, pass groups.",
    ),
    "design.disjoint": _caution(
        _NO_TEST + "disjoint training sets are for bias_variance.", "Use hold-outs or k-fold."
    ),
    "design.one_row": _caution(
        _NO_TEST + "each test set has one row, so their scores do not show the error.",
        "Test in blocks.",
    ),
    "design.overlap": _caution(
        _NO_TEST + "the test windows overlap so much that they hold too few separate stretches of "
        "time.",
        f"Test over a longer time, or {_BLOCKS}.",
    ),
    "design.one_split": _caution(
        _NO_TEST + "one split's scores have no variance.", "Use evaluate and compare."
    ),
    "independence": _detail("From {design}. Taken as independent: {units}."),
    "independence.time": _detail(
        "The units are {units}, of {rows}. Only those far apart are taken as independent."
    ),
    "independence.panel": _detail("The answer is about these same {groups}."),
    "neighbours": _caution(
        "Neighbouring {noun}s err alike. If they are in time order, or several come from one "
        "source such as a patient, the intervals may be far too narrow, and resampled scores too "
        "good. If the file is only sorted, all is well.",
        "For time order, pass time; for a source such as a patient, pass groups; else shuffle.",
    ),
    "row_order": _detail(
        "The folds take the rows in their order{evidence}. If a file of predictions only lists "
        "them fold by fold, all is well.",
        "An int cv does that. If the rows are sorted in any way, shuffle the folds; if they are "
        "in time order, pass time.",
    ),
    "copies": _caution(
        "A split, or a row within a test set, is listed more than once. Copies are not data, so "
        "{n_left_out:,} repeated predictions are left out; {n} of the {n_given} splits are "
        "distinct."
    ),
    "copies.search": _caution("Copies are not data: {n} of the {n_given} splits are distinct."),
    "weights": _detail(
        "The {noun}s are weighted, so a share is one of weight. Intervals count {noun}s, never "
        "weight.",
        "They are weighted by sample_weight.",
    ),
    "weights.declined": _caution("{metric} declines sample_weight, so it counts all rows alike."),
    "weights.unused": _detail("The losses are not weighted, but rows without weight are left out."),
    "averaging.rows": _detail(
        "For {metrics}, the predictions of all splits are scored together, since {reason}.",
        "That is average='rows'.",
    ),
    "mean_of_splits": _detail(
        "For {metrics}, the splits' scores are averaged.", "That is average='splits'."
    ),
    "averaging.calibration": _detail("The predictions of all splits are scored together."),
    "averaging.rare_class": _detail(
        "For a rare class, the predicted labels of all splits are scored together."
    ),
    "averaging.ranking": _detail(
        "A ranking of the scores of different fits can understate a weak model, since each fit "
        "leans against the classes that it did not see. The intervals allow for that."
    ),
    "small_test_sets": _detail(
        "The test sets are small, so the mean of {metrics} over them can be biased.",
        "Larger test sets (fewer folds) reduce that, and average='rows' avoids it.",
    ),
    "taken_out": _detail(
        "Taken out of X, so that the models did not see them: {columns}.",
        "To keep such a column as a feature too, pass its values in place of its name.",
    ),
    "classes.singled_out": _detail("True stands for {label!r}, and False for all the rest."),
    # Of the models.
    "failed_fits": _caution(
        "{models}: the fit failed on {n} of {n_splits} splits, which are left out.{rest}"
    ),
    "failed_fits.shared": _caution(
        "The models are ranked on the {n} of {n_splits} splits on which all of them have a score."
    ),
    "failed_fits.costs": _caution(
        "{n} of the splits are left out: a fit failed, or there were no other rows to choose "
        "thresholds on."
    ),
    "failed_fits.search": _caution(
        "Some candidates have no score on some splits; pairs use the splits both have."
    ),
    "failed_fits.full": _caution(
        "{models}: it has no fit on all rows, so it has only an out-of-bag score."
    ),
    "inner_leak": _caution(
        "{models}: it has a leak in its tuning: its inner folds ignore the {what}, and so favour "
        "settings that memorise. Its score is honest, but it may do better if that is mended.",
        "Give it an inner {fix}. If it stops early, use EarlyStopping. Inside other wrappers than "
        "pipelines and searches, both need scikit-learn's metadata routing.",
    ),
    "refitted": _caution(
        "{models}: given already fitted, and refitted on each split.",
        "To judge a model as it is, give evaluate cv='prefit' and rows that it has not seen.",
    ),
    "runs.one": _detail(
        "{models}: one training run. If its training is random, the luck of its seed is not "
        "counted.",
        "To count it, pass a list of several runs.",
    ),
    "runs.fixed": _detail(
        "A row's loss is its mean over the training runs, so a segment is weak for these runs; "
        "other seeds might differ."
    ),
    "samples": _detail("{models}: an item's score is the mean of its {count} samples."),
    "decisions": _detail("The decisions{whose} come from {rule}."),
    "own_decisions": _detail("The decisions{whose} come from each model's own predict."),
    "decisions.costs": _caution(
        "predict usually cuts at a probability of 0.5, whatever the costs.",
        "For the decisions of least cost, ask this of ev.decide(cost_matrix=...), unless the model "
        "is a MinimumCostClassifier already.",
    ),
    "no_class": _caution("{models}: {n:,} of its answers are of no class, and count as wrong."),
    "certain_and_wrong.log_loss": _caution(
        "{models}: it gives some true classes a probability of 0, and such a row adds far more to "
        "{metric} than any other. If the probabilities were rounded, export them in full."
    ),
    "certain_and_wrong.slope": _caution(
        "{models}: {n:,} of {n_predictions:,} predictions are certain and wrong. In the slope and "
        "the intercept they count as odds of eight million to one."
    ),
    "below_chance": _caution(
        "{models} does worse than guessing. A test set's rows are missing from its training "
        "set, whose class shares then lean against them. The intervals allow for that; stratified "
        "splits avoid it."
    ),
    # Of the metrics.
    "direction.backwards": _caution(
        "{metric} rates perfect predictions below wrong ones, so the worst model looks best.",
        "For {kind}, pass greater_is_better={meant} to make_scorer.",
    ),
    "direction.or_other_class": _caution(
        "{metric} rates perfect predictions below wrong ones, so the worst model looks best. Or it "
        "is given {given}, and expects those of {expected!r}.",
        "For {kind}, pass greater_is_better={meant} to make_scorer. Or: " + _GIVE_POS_LABEL,
    ),
    "direction.other_class": _caution(
        "{metric} is given {given}, not those of pos_label={expected!r}.", _GIVE_POS_LABEL
    ),
    "direction.name": _caution(
        "{metric} is named like a loss, but more of it counts as better.",
        "For a loss, give from_scores greater_is_better=False; if more is better, rename it.",
    ),
    "negated": _detail("{metrics}: shown negated, so that greater is better."),
    "scorer.alphabetical": _caution(
        "{metric} ranks the labels alphabetically.",
        "Make y an ordered categorical, or give make_scorer labels=[...] from the lowest to the "
        "highest.",
    ),
    "scorer.request": _caution("{metric} requests {key}, and is scored without it.", "{fix}"),
    "optimistic": _caution("{metrics} picks its thresholds on the test rows, so it is optimistic."),
    "extreme": _caution(
        "{metric} is set by a single row, and more rows can hold one that is further out. So it "
        "has no limit on that side, and a difference in it has none at all."
    ),
    "extreme.tail": _caution(
        "On so few rows, {metric} is set by the two or three worst, and has no interval."
    ),
    "true_zeros": _caution(
        "{metric} is undefined where the true value is zero, as it is in {n:,} of the {n_rows:,} "
        "tested rows, so it has no value with them.",
        "They are the rows {rows}. Use the mean absolute error, or WAPE.",
    ),
    "undefined.left_out": _caution(
        "{models}: {metric} is undefined on {n} of {n_splits} splits, which are left out."
    ),
    "undefined.subgroups": _detail(
        "In some subgroups or classes {metric} is undefined on some test sets, which are left out: "
        "a class is never true or never predicted there, or the target is constant."
    ),
    "undefined.one_row": _caution(
        "{metric} has no value on test sets of one row: one row cannot be ranked, and the scores "
        "of different fits must not be pooled into one ranking.",
        "In place of {design}, use {splits}.",
    ),
    "undefined.only_leans": _caution(
        "{models} has no {metric}: its scores differ more from fit to fit than from row to row, so "
        "together they would rank the splits. It is close to guessing."
    ),
    "undefined.full": _caution("{models}: {metric} is undefined for the fit on all rows."),
    "undefined.no_value": _caution("{models}: {metric} has no value here."),
    "undefined.calibration": _caution(
        "{models}: {where}there is no {statistics}, because the probabilities are constant or "
        "separate the classes, or because only one class occurs."
    ),
    "stand_in": _caution(
        "{models}: {metric} is undefined on {n} of {n_splits} splits, which take scikit-learn's "
        "conventional value."
    ),
    "stand_in.subgroups": _caution(
        "In some subgroups or classes {metric} is undefined on some test sets, which take "
        "scikit-learn's conventional value: a class is never true or never predicted there, or "
        "the target is constant."
    ),
    "stand_in.no_test": _caution(
        "{models}: its {metric} is only a convention, so no difference from it is tested."
    ),
    "absent_class": _caution(
        "No tested row is of class {labels}, so nothing is known of "
        "how the models treat such rows.",
    ),
    "absent_class.macro": _caution(
        "The classes {labels} are never true, and lower a macro mean where they are predicted.",
        "If they are no classes, take them out of classes.",
    ),
    "outliers": _caution(
        "{share:.1%} of the {loss} comes from {n} of the {n_rows:,} rows. Check them for mistakes "
        "before you rely on the scores or their order."
    ),
    "too_few.units": _caution(
        "{models}: {metric} has no interval{where}, because too few {units} or splits have a score."
    ),
    "too_few.alike": _caution(
        "{models}: {metric} has no interval{where}, because the rows are too few or too alike to "
        "show its doubt."
    ),
    "too_few.rest": _caution(
        "There is no test where {metric} is undefined, or where a subgroup or the rest has too few "
        "{noun}s."
    ),
    "too_few.pair": _caution(
        "A pair with no p-value has too few {noun}s or splits on which both have a score, or "
        "{noun}s too alike to show any doubt."
    ),
    "too_few.resamples": _caution(
        "There is no corrected score: too few rows are left out of the resamples."
    ),
    "too_few.data_sets": _caution(
        "With {n} data sets and {n_pairs} pairs, Wilcoxon's test cannot reach {alpha:g} whatever "
        "the scores.",
        "Add data sets, or use Nemenyi's test (method='nemenyi').",
    ),
    "too_few.ranks": _caution(
        "With {n} data sets the critical difference is wider than the range of ranks, so the test "
        "cannot reach {alpha:g} whatever the scores.",
        "Add data sets.",
    ),
    # Of subgroups.
    "subgroups.n": _detail("n is a subgroup's tested {noun}s."),
    "subgroups.groups": _detail(
        "Each subgroup is one group. Its interval comes from its own rows, taken as independent, "
        "and is about the fits that tested it."
    ),
    "subgroups.horizon": _detail(
        "The horizon is the number of {steps} since the last one that was trained on."
    ),
    "subgroups.quartiles": _detail(
        "{column} has {n:,} distinct values, and is cut at its quartiles.",
        "If they are names, as the numbers of hospitals are, pass them as text or as a "
        "categorical.",
    ),
    "subgroups.macro": _detail("In a subgroup, {metric} is a mean over the classes that it has."),
    "subgroups.shared_classes": _detail(
        "A subgroup and the rest are compared on the classes that both of them have."
    ),
    "subgroups.cut_off": _caution(
        "{metric} takes a cut-off within each subgroup, so it does not say whom one list for "
        "everybody would reach.",
        "For that, ask recall or precision of ev.decide(threshold=...).",
    ),
    "subgroups.total": _caution(
        "{metric} grows with the number of rows, so each value is for the subgroup's part of one "
        "test set that has any.",
        "To compare subgroups, divide it by the rows.",
    ),
    "empty_subgroup": _caution(
        "No {noun} of the subgroup {subgroup} was tested.",
        "If it no longer exists, remove that category.",
    ),
    "not_searched": _caution(
        "Not searched, as the target, ids, free text, constants or rare categories: {columns}.",
        "If one holds dates or numbers as text, convert it.",
    ),
    # How to read one question's table, and what limits it.
    "reading.differences": _detail("Differences in {metrics} (a - b)."),
    "reading.no_winner": _detail(
        "Where there is no winner, the data cannot tell which is better. That does not show that "
        "the two are equal.",
        "To ask that, pass rope=, the largest gap that does not matter. rows_needed says how much "
        "data would tell.",
    ),
    "reading.rope": _detail(
        "equivalent is the probability that the true difference is within {rope:g} of zero; "
        "a_better and b_better, that it is beyond."
    ),
    "reading.first_fold": _detail(
        "5x2cv_t reads the first fold; where the mean disagrees, no winner is named."
    ),
    "reading.shortfall": _detail(
        "The truly best model is among those that could be, with a chance of {level:.4g}. "
        "shortfall is the most by which a model may trail it, and holds for all of them together. "
        "low and high are each model's own, so they can overlap where one trails.",
        "rows_needed says how much data would tell two models apart.",
    ),
    "reading.margin": _detail("For a margin, estimate is {model} minus {against}."),
    "reading.gate": _detail(
        "A row passes if low is above required, and fails if high is below it; for a maximum, the "
        "reverse. Each limit is one-sided, at {level:.4g}; the one that fails a row also allows "
        "for the number of conditions."
    ),
    "reading.threshold": _detail(
        "A minimum is promised where its low is above required. The estimate of {metric} allows "
        "for having picked the best threshold.",
        "Ship the model as FixedThresholdClassifier(model, threshold=row.threshold).",
    ),
    "reading.gaps": _detail(
        "A subgroup that is not flagged may still differ, above all a small one; and a gap does "
        "not show its cause."
    ),
    "reading.calibration": _detail(
        "Right probabilities have an intercept of 0 (with the slope held at 1), and a slope and "
        "observed_expected of 1. A slope below 1 means that they are too extreme. miscalibration "
        "is the Brier loss that recalibrating would remove; discrimination, what the model then "
        "saves over the base rate."
    ),
    "reading.by_chance": _detail(
        "{models}: by chance, right probabilities would show a miscalibration of {size}."
    ),
    "reading.held_out": _detail(
        "The decisions are not each model's own predict: each {part} is scored at the best "
        "thresholds of other rows."
    ),
    "reading.resolved": _detail(
        "resolved: the lead is more than noise at the {alpha:g} level, allowing for having looked "
        "at every ratio. Elsewhere the data cannot tell."
    ),
    "reading.savings": _detail(
        "saving, threshold, cost and flagged hold at a range's geometric middle. saving and cost "
        "are normalised: times ({share:.3g} x ratio + {rest:.3g}) they are false alarms a row. "
        "cost and flagged come from those thresholds, and threshold from all the rows.",
        "For one ratio, pass that number as cost_ratio.",
    ),
    "reading.no_cause": _detail("Importance is about predictions, and shows no cause."),
    "reading.hard": _detail(
        "Look for {faults}. Dropping {noun}s because they are hard makes every later score too "
        "good."
    ),
    "reading.gain": _detail(
        "gain is over the size before, on the same test sets. If the last gain_low is above 0, "
        "more data was still helping; gain_high says how much it may have been. Gains usually "
        "shrink with each doubling."
    ),
    "reading.corrected": _detail(
        "corrected_score is what picking this way can be expected to score on new data. It allows "
        "only for the models in this evaluation. low and high are the picked model's "
        "{percent:g}% interval, lowered alike."
    ),
    "reading.searched": _detail(
        "{n:,} segments were searched, at the {alpha:g} level for them all."
    ),
    "reading.segments": _detail(
        "A gap that a search picked is inflated; low and high allow for that. Each segment is also "
        "weak without the rows of those above it. A gap shows no cause."
    ),
    "reading.refit": _detail("The search refitted {name!r}."),
    "reading.tie": _detail("A candidate that ties with the best on every split has no limits."),
    "reading.critical_difference": _detail("The critical difference in rank is {value:.3f}."),
    "reading.optimism": _detail(
        "The training rows were not scored.",
        "optimism_corrected needs include_train=True in evaluate.",
    ),
    "reading.truth": _detail("loss is the expected loss under the given truth."),
    "reading.replicates": _detail(
        "Noise comes from the replicates, and rows with none are left out."
    ),
    "reading.net_variance": _detail(
        "Variance is net: it counts as negative where it rescues a biased row."
    ),
    "reading.negative_bias": _detail(
        "The bias is an estimate, so near zero it can come out negative."
    ),
    "multiplicity": _detail(
        "The p-values have {whose}'s adjustment for {n} {tests}; the intervals do not."
    ),
    "classic_test": _caution(
        "{method} can name false winners far more often than alpha.", "'auto' is safer."
    ),
    "left_out": _caution("{models}: it cannot be tested, and takes no part in who could be best."),
    "search.scores_only": _caution(
        "A search keeps only the splits' scores, so the intervals may be too narrow. The best was "
        "picked on these same scores, so its lead is overstated.",
        "For further questions, evaluate a shortlist.",
    ),
    "search.race": _caution(
        "{n} left the race early, and are compared on the few splits that they ran. One may leave "
        "for being unlikely to win, without being shown to be worse."
    ),
    "correlated": _caution(
        "Strongly correlated: {pairs}. Such columns hide each other, and shuffling one makes "
        "impossible rows.",
        "features='correlated' moves them together.",
    ),
    "correlated.unknown": _caution(
        "Correlated columns hide each other. These are too many to look for such pairs."
    ),
    "flattering": _caution(
        "{models}: optimism_corrected and point632_plus disagree on {metric}. Harrell's correction "
        "flatters models that fit their training rows closely; trust point632_plus."
    ),
    "shows_as_bias.replicates": _caution(
        "With few replicates, some of this loss's noise shows as bias."
    ),
    "shows_as_bias.runs": _caution(
        "The runs share one training set, so the variance is that of the seed alone, and the "
        "variance between training sets shows as bias. A model of one run has no parts."
    ),
    "shows_as_bias.overlap": _caution(
        "The training sets overlap, so the parts are conditional on this data set and some "
        "variance shows as bias.",
        "{fix}",
    ),
    "shows_as_bias.few_sets": _caution(
        "With so few training sets some variance shows as bias.",
        "Evaluate with cv=DisjointHoldOut(n_sets={n_sets}).",
    ),
    "planning.training": _detail(
        "More rows may also train better models.", "learning_gain measures that."
    ),
    "planning.periods": _caution("The further {noun}s must be of further periods."),
    "planning.one_model": _caution(
        "{subject}: they are one model, so no number of {noun}s tells them apart."
    ),
    "planning.too_many": _caution(
        "{subject}: {metric} would need over a billion times the pilot's size."
    ),
    "planning.fits": _caution("{subject}: no number of {noun}s will do for {metric}, {more_fits}"),
    "planning.alike": _caution(
        "{subject}: by {metric}, all the pilot's {noun}s are alike. One that differs would ask for "
        "many more, so take {rows:,} as the least, and enlarge the pilot."
    ),
}
