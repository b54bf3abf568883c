"""Which notes an answer carries, from what its record, metrics and scores show."""

from dataclasses import replace

import numpy as np

from .._sentences import Note, counted, listed, note
from .._validation import Array
from ..evaluation import LIKELIEST, Record, Tested, distinct_runs, inner_leak_note
from ..inference import Evidence, Inquiry
from ..metrics import Batch, Metric
from ._losses import Loss
from ._neighbours import folds_differ, folds_follow_row_order, neighbours_err_alike

#: A table leaves out each None, and each note that it has already.
Notes = list[Note | None]

# Below these sizes of a test set, the mean of a ratio over splits drifts from its value on
# plentiful data.
_FEW_OF_A_CLASS = 10
_FEW_ROWS = 30


def scope(inquiry: Inquiry, level: float, what: str = "intervals") -> Note:
    """What the intervals are for, and what was taken as independent."""
    if inquiry.obstacle():
        return note("scope.no_intervals", design=inquiry.record.design)
    what = f"{100 * level:g}% {what}"
    return note("scope.intervals", what=what, source=source(inquiry), estimand=inquiry.estimand)


def source(inquiry: Inquiry) -> str:
    """As in "30 hold-outs of 442 independent rows"."""
    record = inquiry.root.record
    tested, target = Tested.of_all(record), record.target
    if inquiry.is_in_time:
        units = f"{counted(tested.n_clusters, target.cluster_noun)} in time order"
    else:
        units = counted(tested.n_clusters, f"independent {target.cluster_noun}")
    design = {"fitted": "one test set", "items": "the scores"}.get(
        record.design.kind, record.design
    )
    return f"{design} of {units}"


def by_metric(record: Record, metric: Metric) -> str:
    """For a verdict. Only the user's word says which way a score of items is better."""
    way = "higher" if metric.sign > 0 else "lower"
    remark = f"{way} is better" if record.target.scores else metric.options
    return f"{metric.name} ({remark})" if remark else metric.name


def about_record(inquiry: Inquiry) -> Notes:
    """What any answer from this record must be read with."""
    given, models = inquiry.given, inquiry.record.models
    notes = [*flaws(inquiry), *independent_units(inquiry), _neighbours(inquiry), *_samples(given)]
    if given.target.weight is not None:
        notes.append(note("weights", noun=given.target.noun))
    if given.target.taken_out:
        notes.append(note("taken_out", columns=listed(given.target.taken_out)))
    if given.target.singled_out is not None:
        notes.append(note("classes.singled_out", label=given.target.singled_out))
    if n_left_out := len(given.splits.test.values) - len(inquiry.record.splits.test.values):
        counts = {"n": len(inquiry.record.splits), "n_given": len(given.splits)}
        notes.append(note("copies", n_left_out=n_left_out, **counts))
    for what in ("groups", "time"):
        if names := [name for name, model in models.items() if model.inner_leak == what]:
            notes.append(inner_leak_note(what, *names))
    if refitted := [name for name, model in models.items() if model.refitted]:
        notes.append(note("refitted", *refitted))
    has_runs = [name for name, model in models.items() if model.n_runs and not model.samples]
    if one_run := [name for name in has_runs if distinct_runs(inquiry.record, name).sum() == 1]:
        notes.append(note("runs.one", *one_run))
    return [inquiry.obstacle(), *notes, row_order(inquiry)]


def may_leak(record: Record) -> bool:
    return bool(record.design.leak) or any(model.frozen for model in record.models.values())


def flaws(inquiry: Inquiry) -> Notes:
    """What spoils even an estimate that has no interval: a leak, a frozen part, a failed fit."""
    record, n_tested = inquiry.record, Tested.of_all(inquiry.record).n_rows
    notes = [inquiry.obstacle() if record.design.leak else None]
    if frozen := [name for name, model in record.models.items() if model.frozen]:
        notes.append(note("frozen", *frozen))
    for name, model in record.models.items():
        failed = model.failed[: model.n_runs]
        if failed.any():
            n_left = inquiry.n_rows(name)
            rest = (
                f" That leaves {n_left:,} of the {n_tested:,} tested rows, for its comparisons too."
            ) * (0 < n_left < n_tested)
            notes.append(note("failed_fits", name, n=failed.sum(), n_splits=len(failed), rest=rest))
    return notes


def row_order(inquiry: Inquiry) -> Note | None:
    if not folds_follow_row_order(inquiry.record):
        return None
    if not folds_differ(inquiry.record):
        return note("row_order", evidence="")
    return replace(note("row_order", evidence=", and differ in their target"), level="caution")


def independent_units(inquiry: Inquiry) -> Notes:
    record = inquiry.root.record
    target, tested = record.target, Tested.of_all(record)
    rows = counted(tested.n_rows, "item" if target.scores else "tested row")
    if not inquiry.is_in_time:
        groups = "" if target.groups is None else f"{counted(tested.n_clusters, 'group')}, of "
        return [note("independence", design=record.design, units=groups + rows)]
    if target.time is None:
        units = counted(len(record.splits), "test window")
        return [note("independence.time", units=units, rows=rows)]
    notes: Notes = [
        note("independence.time", units=counted(tested.n_clusters, "period"), rows=rows)
    ]
    if target.groups is not None:
        notes.append(note("independence.panel", groups=counted(target.groups.max() + 1, "group")))
    return notes


def _neighbours(inquiry: Inquiry) -> Note | None:
    target = inquiry.given.target
    is_described = target.clusters is not None or inquiry.is_in_time
    if is_described or not neighbours_err_alike(inquiry.given):
        return None
    return note("neighbours", noun=target.noun)


def _samples(record: Record) -> list[Note]:
    by_count: dict[str, list[str]] = {}
    for name, model in record.models.items():
        if model.samples and model.samples[1] > 1:
            count = " to ".join(map(str, dict.fromkeys(model.samples)))
            by_count.setdefault(count, []).append(name)
    return [note("samples", *names, count=count) for count, names in by_count.items()]


def undefined_splits(name: str, metric: Metric, scores: Array, undefined: Array) -> Note | None:
    if not undefined.any():
        return None
    key = "undefined.left_out" if np.isnan(scores[undefined]).all() else "stand_in"
    return note(key, name, metric=metric.name, n=undefined.sum(), n_splits=len(scores))


def missing_scores(inquiry: Inquiry, evidence: Evidence) -> Note | None:
    """Why some or all of a model's splits have no score."""
    name, metric, measured = evidence.name, evidence.metric, evidence.measurement
    if unscored := inquiry.why_unscored(metric):
        return unscored
    if inquiry.ranks_only_fits(name, metric):
        return note("undefined.only_leans", name, metric=metric.name)
    of_splits = undefined_splits(name, metric, measured.scores, measured.undefined)
    if inquiry.whole is None or of_splits is None:
        return of_splits
    return note(f"{of_splits.kind}.subgroups", metric=metric.name)


def about_scores(inquiry: Inquiry, evidence: Evidence) -> Notes:
    """What is missing from a model's scores, and what the splits hide of them."""
    name, metric, notes = evidence.name, evidence.metric, [missing_scores(inquiry, evidence)]
    if not evidence.n_scores:
        return notes
    if metric.kernel.is_log_loss and _is_certain_and_wrong(inquiry.record, name):
        notes.append(note("certain_and_wrong.log_loss", name, metric=metric.name))
    if not inquiry.obstacle(name) and inquiry.is_pushed_below_chance(evidence):
        notes.append(note("below_chance", name))
    return notes


def shared_splits(own: list[Evidence], shared: list[Evidence]) -> Note | None:
    """Says so, if a ranking on the shared splits has left some out."""
    if all(a.n_scores == b.n_scores for a, b in zip(own, shared, strict=True)):
        return None
    n_shared = max(each.n_scores for each in shared)
    return note("failed_fits.shared", n=n_shared, n_splits=len(own[0].splits))


def _is_certain_and_wrong(record: Record, name: str) -> bool:
    def of_the_truth(batch: Batch) -> Array:
        return np.take_along_axis(batch.response, batch.y[:, None], axis=1)

    chances = Loss("log loss", "predict_proba", of_the_truth).of_predictions(record, name)
    return not all(each.all() for _, _, each in chances)


def about_metrics(inquiry: Inquiry, metrics: list[Metric]) -> Notes:
    """What is known to weaken these metrics' estimates, and whose decisions they score."""
    notes: Notes = [each for metric in metrics for each in metric.notes]
    notes += [note("scope.options", metric=m.name, options=m.options) for m in metrics if m.options]
    notes += averages(inquiry, metrics)
    ratios = [each.name for each in metrics if not (each.kernel.is_mean or inquiry.pools(each))]
    if ratios and not inquiry.is_one_test_set and _has_small_test_sets(inquiry.record):
        notes.append(note("small_test_sets", metrics=", ".join(ratios)))
    if areas := [each.name for each in metrics if each.kernel.is_optimistic]:
        notes.append(note("optimistic", metrics=", ".join(areas)))
    if inquiry.given.target.scores and (losses := [m.name for m in metrics if m.sign < 0]):
        notes.append(note("negated", metrics=listed(losses)))
    return (
        notes
        + _about_classes(inquiry.root.record, metrics)
        + whose_decisions(inquiry.record, metrics)
    )


def averages(inquiry: Inquiry, metrics: list[Metric]) -> Notes:
    if inquiry.is_one_test_set:
        return []
    by_reason: dict[str | None, list[str]] = {}
    for metric in filter(inquiry.can_score, metrics):
        by_reason.setdefault(inquiry.why_pooled(metric), []).append(metric.name)
    notes: Notes = [
        note("averaging.rows" if reason else "mean_of_splits", metrics=listed(names), reason=reason)
        for reason, names in by_reason.items()
    ]
    is_ranked = any(inquiry.pools(each) and not each.kernel.poolable for each in metrics)
    return notes + [note("averaging.ranking")] * (is_ranked and not inquiry.is_in_time)


def _about_classes(record: Record, metrics: list[Metric]) -> Notes:
    of_labels, notes = [each for each in metrics if each.scores_labels], Notes()
    if of_labels:
        notes += [note("no_class", name, n=count) for name, count in record.strays.items()]
    if absent := listed(record.absent_classes):
        is_a_mean = any(each.kernel.averages_classes for each in of_labels)
        notes.append(note("absent_class" + ".macro" * is_a_mean, labels=absent))
    return notes


def whose_decisions(record: Record, metrics: list[Metric]) -> Notes:
    of_labels = [each for each in metrics if each.scores_labels]
    if record.target.classes is None or not of_labels:
        return []
    by_rule: dict[str | None, list[str]] = {}
    for name, model in record.models.items():
        by_rule.setdefault(model.decision, []).append(name)
    notes = Notes()
    for rule, names in by_rule.items():
        whose = "" if len(by_rule) == 1 else f" of {listed(names)}"
        notes.append(note("decisions" if rule else "own_decisions", *names, whose=whose, rule=rule))
    if by_rule.keys() & {None, LIKELIEST} and any(each.is_cost for each in of_labels):
        notes.append(note("decisions.costs"))
    return notes


def about_subgroups(inquiry: Inquiry, metrics: list[Metric]) -> Notes:
    notes: Notes = [note("subgroups.n", noun=inquiry.record.target.noun)]
    for metric in metrics:
        applies = {
            "subgroups.macro": metric.kernel.averages_classes,
            "subgroups.cut_off": metric.kernel.finds_a_cut_off,
            "subgroups.total": inquiry.is_a_total(metric),
        }
        notes += [note(key, metric=metric.name) for key in applies if applies[key]]
    return notes


def _has_small_test_sets(record: Record) -> bool:
    size, target = record.splits.test.sizes.mean(), record.target
    if target.classes is None:
        return bool(size < _FEW_ROWS)
    return bool(size * np.bincount(target.y).min() / len(target.y) < _FEW_OF_A_CLASS)
