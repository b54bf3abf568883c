"""Sentences that several footers share."""

import numpy as np

from .._validation import Array
from ..evaluation import LIKELIEST, Record, distinct_runs, inner_leak_in_words
from ..inference import Evidence, Inquiry, Tested, neighbours_err_alike
from ..metrics import Batch, Metric
from ._losses import Loss

# Below these sizes of a test set, the mean of a ratio over splits drifts from its value on
# plentiful data.
_FEW_OF_A_CLASS = 10
_FEW_ROWS = 30
_MOST_NAMED = 5
_OWN_PREDICT = "each model's own predict"


def listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def opening(inquiry: Inquiry, level: float) -> str:
    design, obstacle = inquiry.record.design, inquiry.rule.obstacle
    if obstacle:
        return f"From {design}. There are no intervals, because {obstacle}"
    return f"From {design}, with {100 * level:g}% intervals for {inquiry.rule.subject}."


def failed_fits(record: Record) -> list[str]:
    notes, n_tested = [], Tested.of_all(record).n_rows
    for name, model in record.models.items():
        failed = model.failed[: model.n_runs]
        if failed.any():
            count = f"{failed.sum()} of {len(failed)} splits"
            words = f"{name}: the fit failed on {count}, which are left out."
            n_left = Tested(record, record.usable(name)).n_rows
            rest = (
                f" That leaves {n_left:,} of the {n_tested:,} tested rows, for its comparisons too."
            )
            notes.append(words + rest * (0 < n_left < n_tested))
    return notes


def row_order(inquiry: Inquiry) -> list[str]:
    target = inquiry.given.target
    classes = None if target.classes is None else target.y
    if target.units is not None or not inquiry.rule.follows_row_order(classes):
        return []
    return [
        "The folds take the rows in their order, as an int cv does. If the rows are sorted in any "
        "way, shuffle the folds; if they are in time order, pass time. If a file of predictions "
        "only lists them fold by fold, all is well."
    ]


def independent_units(inquiry: Inquiry) -> str:
    record = inquiry.root.record
    target, tested = record.target, Tested.of_all(record)
    rows = counted(tested.n_rows, "item" if target.scores else "tested row")
    if not inquiry.rule.is_in_time:
        groups = "" if target.groups is None else f"{counted(tested.n_units, 'group')}, of "
        return f"Taken as independent: {groups}{rows}."
    units = counted(tested.n_units, "period")
    if target.time is None:
        units = counted(len(record.splits), "test window")
    words = f"The units are {units}, of {rows}. Only those far apart are taken as independent."
    if target.time is not None and target.groups is not None:
        words += f" The answer is about these same {counted(target.groups.max() + 1, 'group')}."
    return words


def neighbours(inquiry: Inquiry) -> str:
    target = inquiry.given.target
    is_described = target.units is not None or inquiry.rule.is_in_time
    if is_described or not neighbours_err_alike(inquiry.given):
        return ""
    return (
        f"Neighbouring {target.noun}s err alike. If they are in time order, pass time; if several "
        "come from one source, such as a patient, pass groups. Until then the intervals may be far "
        "too narrow, and resampled scores too good. If the file is only sorted, all is well."
    )


def counted(total: int, noun: str) -> str:
    return f"{total:,} {noun if total == 1 else noun + 's'}"


def about_record(inquiry: Inquiry) -> list[str]:
    """What any answer from this record must be read with."""
    given, models = inquiry.given, inquiry.record.models
    notes = [independent_units(inquiry), neighbours(inquiry), *failed_fits(inquiry.record)]
    noun = given.target.noun
    if given.target.weight is not None:
        notes.append(
            f"The {noun}s are weighted by sample_weight, so a share is one of weight. Intervals "
            f"count {noun}s, never weight."
        )
    if given.target.singled_out is not None:
        notes.append(f"True stands for {given.target.singled_out!r}, and False for all the rest.")
    notes += _samples(given)
    if inquiry.record is not given:
        n_left_out = len(given.splits.test.values) - len(inquiry.record.splits.test.values)
        notes.append(
            f"A split, or a row within a test set, is listed more than once. Copies are not data, "
            f"so {n_left_out:,} repeated predictions are left out; {len(inquiry.record.splits)} of "
            f"the {len(given.splits)} splits are distinct."
        )
    notes += row_order(inquiry)
    if frozen := [name for name, model in models.items() if model.frozen]:
        notes.append(f"{listed(frozen)}: nothing is tested, because {inquiry.obstacle(*frozen)}")
    for what in ("groups", "time"):
        if names := [name for name, model in models.items() if model.inner_leak == what]:
            notes.append(f"{listed(names)}: it {inner_leak_in_words(what)}")
    if refitted := [name for name, model in models.items() if model.refitted]:
        notes.append(
            f"{listed(refitted)}: given already fitted, and refitted on each split. To judge a "
            "model as it is, give evaluate cv='prefit' and rows that it has not seen."
        )
    has_runs = [name for name, model in models.items() if model.n_runs and not model.samples]
    if one_run := [name for name in has_runs if distinct_runs(inquiry.record, name).sum() == 1]:
        notes.append(
            f"{listed(one_run)}: one training run. If its training is random, the luck of its "
            "seed is not counted: pass a list of several runs."
        )
    return notes


def _samples(record: Record) -> list[str]:
    by_count: dict[str, list[str]] = {}
    for name, model in record.models.items():
        if model.samples and model.samples[1] > 1:
            count = " to ".join(map(str, dict.fromkeys(model.samples)))
            by_count.setdefault(count, []).append(name)
    return [
        f"{listed(names)}: an item's score is the mean of its {count} samples."
        for count, names in by_count.items()
    ]


def undefined_splits(name: str, metric: Metric, scores: Array, undefined: Array) -> str:
    if not undefined.any():
        return ""
    count = f"{undefined.sum()} of {len(scores)} splits"
    return f"{name}: {metric.name} is undefined on {count}, {_fate(scores[undefined])}."


def _fate(scores: Array) -> str:
    if np.isnan(scores).all():
        return "which are left out"
    return "which take scikit-learn's conventional value"


def cannot_pool(inquiry: Inquiry, metric: Metric) -> str:
    return (
        f"{metric.name} has no value on test sets of one row: one row cannot be ranked, and the "
        "scores of different fits must not be pooled into one ranking. In place of "
        f"{inquiry.record.design}, use {inquiry.rule.advice}."
    )


def leaks(inquiry: Inquiry) -> list[str]:
    """For an answer that has no interval to withhold."""
    frozen = [name for name, model in inquiry.record.models.items() if model.frozen]
    if inquiry.record.design.leak:
        return [f"Beware: {inquiry.rule.obstacle}"]
    return [f"Beware of {listed(frozen)}: {inquiry.obstacle(*frozen)}"] if frozen else []


def missing_scores(inquiry: Inquiry, evidence: Evidence) -> str:
    """Why some or all of a model's splits have no score."""
    metric, scores, undefined = (
        evidence.metric,
        evidence.measurement.scores,
        evidence.measurement.undefined,
    )
    if not inquiry.can_score(metric):
        return cannot_pool(inquiry, metric)
    if inquiry.only_leans(evidence.name, metric):
        return (
            f"{evidence.name} has no {metric.name}: its scores differ more from fit to fit "
            "than from row to row, so together they would rank the splits. It is close to guessing."
        )
    if inquiry.whole is None or not undefined.any():
        return undefined_splits(evidence.name, metric, scores, undefined)
    return (
        f"In some subgroups or classes {metric.name} is undefined on some test sets, "
        f"{_fate(scores[undefined])}: a class is never true or never predicted there, or the "
        "target is constant."
    )


def about_scores(inquiry: Inquiry, evidence: Evidence) -> list[str]:
    """What is missing from a model's scores, and what the splits hide of them."""
    name, notes = evidence.name, [missing_scores(inquiry, evidence)]
    if evidence.metric.kernel.is_log_loss and _is_certain_and_wrong(inquiry.record, name):
        notes.append(
            f"{name}: it gives some true classes a probability of 0, and such a row adds far more "
            f"to {evidence.metric.name} than any other. If the probabilities were rounded, "
            "export them in full."
        )
    if not evidence.n_scores or inquiry.obstacle(name):
        return notes
    if inquiry.is_tilted(evidence):
        notes.append(
            f"{name} does worse than guessing. A test set's rows are missing from its training "
            "set, whose class shares then lean against them. The intervals allow for that; "
            "stratified splits avoid it."
        )
    return notes


def _is_certain_and_wrong(record: Record, name: str) -> bool:
    def of_the_truth(batch: Batch) -> Array:
        return np.take_along_axis(batch.response, batch.y[:, None], axis=1)

    chances = Loss("log loss", "predict_proba", of_the_truth).of_predictions(record, name)
    return not all(each.all() for _, _, each in chances)


def about_metrics(inquiry: Inquiry, metrics: list[Metric]) -> list[str]:
    """What is known to weaken these metrics' estimates, and whose decisions they score."""
    notes = [caution for metric in metrics for caution in metric.cautions]
    notes += averages(inquiry, metrics)
    ratios = [each.name for each in metrics if not (each.kernel.is_mean or inquiry.pools(each))]
    if ratios and not inquiry.rule.is_one_test_set and _has_small_test_sets(inquiry.record):
        notes.append(
            f"The test sets are small, so the mean of {', '.join(ratios)} over them can be biased. "
            "Larger test sets (fewer folds) reduce that, and average='rows' avoids it."
        )
    if areas := [each.name for each in metrics if each.kernel.is_optimistic]:
        notes.append(
            f"{', '.join(areas)} picks its thresholds on the test rows, so it is optimistic."
        )
    target = inquiry.given.target
    if target.scores and (losses := [each.name for each in metrics if each.sign < 0]):
        notes.append(f"{listed(losses)}: shown negated, so that greater is better.")
    notes += _answers_of_no_class(inquiry.given, metrics)
    return notes + whose_decisions(inquiry.record, metrics)


def averages(inquiry: Inquiry, metrics: list[Metric]) -> list[str]:
    if inquiry.rule.is_one_test_set:
        return []
    by_reason: dict[str | None, list[str]] = {}
    for metric in filter(inquiry.can_score, metrics):
        by_reason.setdefault(inquiry.why_pooled(metric), []).append(metric.name)
    notes = [
        f"For {listed(names)}, the predictions of all splits are scored together (average='rows'), "
        f"since {reason}."
        if reason
        else f"For {listed(names)}, the splits' scores are averaged (average='splits')."
        for reason, names in by_reason.items()
    ]
    is_ranked = any(inquiry.pools(each) and not each.kernel.poolable for each in metrics)
    if is_ranked and not inquiry.rule.is_in_time:
        notes.append(
            "A ranking of the scores of different fits can understate a weak model, since each fit "
            "leans against the classes that it did not see. The intervals allow for that."
        )
    return notes


def _answers_of_no_class(record: Record, metrics: list[Metric]) -> list[str]:
    of_labels, classes = [each for each in metrics if each.scores_labels], record.target.classes
    if classes is None or not of_labels:
        return []
    notes = [
        f"{name}: {count:,} of its answers are of no class, and count as wrong."
        for name, count in record.strays.items()
    ]
    means = [each.name for each in of_labels if each.kernel.averages_classes]
    if means and len(unseen := classes[np.bincount(record.target.y, None, len(classes)) == 0]):
        notes.append(
            f"The classes {listed([*map(repr, unseen.tolist())])} are never true, and lower a "
            "macro mean where they are predicted. If they are no classes, take them out of classes."
        )
    return notes


def whose_decisions(record: Record, metrics: list[Metric]) -> list[str]:
    of_labels = [each for each in metrics if each.scores_labels]
    if record.target.classes is None or not of_labels:
        return []
    by_rule: dict[str | None, list[str]] = {}
    for name, model in record.models.items():
        by_rule.setdefault(model.decision, []).append(name)
    notes = []
    for rule, names in by_rule.items():
        whose = "" if len(by_rule) == 1 else f" of {listed(names)}"
        notes.append(f"The decisions{whose} come from {rule or _OWN_PREDICT}.")
    if by_rule.keys() & {None, LIKELIEST} and any(each.is_cost for each in of_labels):
        notes.append(
            "predict usually cuts at a probability of 0.5, whatever the costs. For the decisions "
            "of least cost, ask this of ev.decide(cost_matrix=...), unless the model is a "
            "MinimumCostClassifier already."
        )
    return notes


def about_subgroups(inquiry: Inquiry, metrics: list[Metric]) -> list[str]:
    notes = [f"n is a subgroup's tested {inquiry.record.target.noun}s."]
    for metric in metrics:
        if metric.kernel.averages_classes:
            notes.append(f"In a subgroup, {metric.name} is a mean over the classes that it has.")
        if metric.kernel.finds_a_cut_off:
            notes.append(
                f"{metric.name} takes a cut-off within each subgroup, so it does not say whom one "
                "list for everybody would reach. For that, ask recall or precision of "
                "ev.decide(threshold=...)."
            )
        if inquiry.is_a_total(metric):
            notes.append(
                f"{metric.name} grows with the number of rows, so each value is for the subgroup's "
                "part of one test set that has any. To compare subgroups, divide it by the rows."
            )
    return notes


def _has_small_test_sets(record: Record) -> bool:
    size, target = record.splits.test.sizes.mean(), record.target
    if target.classes is None:
        return bool(size < _FEW_ROWS)
    return bool(size * np.bincount(target.y).min() / len(target.y) < _FEW_OF_A_CLASS)
