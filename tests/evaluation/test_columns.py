"""Wide tables, and what is never guessed of an imported column."""

import io
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GroupKFold, KFold, cross_validate
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import sklearn_evalkit as ek
from sklearn_evalkit import Evaluation
from tests.helpers import binary, close, regression

RNG = np.random.default_rng(0)
IS_FRAUD = RNG.random(300) < 0.3
WIDE = pd.DataFrame(
    {
        "label": np.where(IS_FRAUD, "fraud", "ok"),
        "good": 1 / (1 + np.exp(1 - 2 * IS_FRAUD - RNG.standard_normal(300))),
        "poor": 1 / (1 + np.exp(1 - 0.5 * IS_FRAUD - RNG.standard_normal(300))),
        "shop": np.arange(300) // 5,
        "amount": RNG.uniform(1, 3, 300),
    }
)
MODELS = {"predict_proba": ["good", "poor"], "pos_label": "fraud"}


def one(y, *, classes=None, pos_label=None, **given):
    return Evaluation.from_test_set(y, {"m": given}, classes=classes, pos_label=pos_label)


def score(ev, scoring):
    return next(iter(ev.scores(scoring).values()))[0]


# By default, pandas may read a number's last bit wrongly.
@pytest.mark.parametrize("read", [partial(pd.read_csv, float_precision="round_trip"), pl.read_csv])
@pytest.mark.parametrize("blank", ["", ",,,,\n"])
def test_a_wide_file_with_text_labels(read, blank):
    frame = read(io.StringIO(WIDE.to_csv(index=False) + blank))
    ev = Evaluation.from_columns(frame, "label", **MODELS, groups="shop", sample_weight="amount")
    for name in ev.names:
        expected = metrics.roc_auc_score(IS_FRAUD, WIDE[name], sample_weight=WIDE.amount)
        assert ev.scores("roc_auc")[name] == close([expected])
    given = {name: {"predict_proba": WIDE[name]} for name in ev.names}
    plain = Evaluation.from_test_set(IS_FRAUD, given, groups=WIDE.shop, sample_weight=WIDE.amount)
    assert ek.compare(ev, "f1") == ek.compare(plain, "f1")
    assert ek.compare(ev, "roc_auc")[0].winner == "good"


def test_kept_columns_and_ids():
    frame = WIDE.assign(size=pd.cut(WIDE.amount, [0, 2, 3], labels=["small", "large"]))
    frame.index = [f"t{row}" for row in range(300)]
    ev = Evaluation.from_columns(frame, "label", **MODELS, keep=["size", "amount"])
    assert ek.summarize(ev, "f1", by="size") == ek.summarize(ev, "f1", by=frame["size"])
    both = ek.summarize(ev, "f1", by=["size", "amount"])
    assert both == ek.summarize(ev, "f1", by=frame[["size", "amount"]])
    assert [row.subgroup for row in both[:2]] == ["small", "large"]
    assert "amount has 300 distinct values, and is cut at its quartiles" in both.footer
    assert all(row.id == f"t{row.row}" for row in ek.hard_rows(ev))
    with pytest.raises(TypeError, match=r"no column 'shop', only \['size', 'amount'\]"):
        ek.summarize(ev, "f1", by="shop")


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({}, {"pos_label": None}, "one column.*'fraud' or of 'ok'.*pos_label"),
        ({}, {"predict_proba": ["Good"]}, "no column 'Good'.*spelled 'good'"),
        ({}, {"predict_proba": None}, "Name the models' columns"),
        ({}, {"predict": ["label"]}, "is the target"),
        ({}, {"predict": {"m": ["good", "poor"]}}, "Several targets"),
        ({}, {"predict_proba": WIDE.good}, "must name columns"),
        ({"poor": 1 - WIDE.good}, {}, "one model's classes"),
        ({"poor": WIDE.poor.shift()}, {}, "'poor' of frame has 1 missing"),
        ({"Fold": np.arange(300) % 3}, {}, "'Fold'.*several fits"),
        ({"Sample Weight": 1}, {}, "'Sample Weight'.*passed over.*'sample_weight'"),
        ({"label": ["ok ", *WIDE.label[1:]]}, {}, "both 'ok' and 'ok '"),
        ({"label": ["OK", *WIDE.label[1:]]}, {}, "both 'OK' and 'ok'"),
        ({"shop": ["a", "a "] * 150}, {"groups": "shop"}, "both 'a' and 'a '"),
        ({"day": "03/04/2024"}, {"time": "day"}, "2024-01-31.*to_datetime"),
    ],
)
def test_a_wide_table_s_faults_are_named(change, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Evaluation.from_columns(WIDE.assign(**change), "label", **MODELS | options)


def test_a_column_of_weights_is_never_passed_over():
    ev = Evaluation.from_columns(WIDE.assign(sample_weight=WIDE.amount), "label", **MODELS)
    expected = metrics.accuracy_score(IS_FRAUD, WIDE.good > 0.5, sample_weight=WIDE.amount)
    assert score(ev, "accuracy") == close(expected)


@pytest.mark.parametrize("method", ["predict_proba", "decision_function"])
@pytest.mark.parametrize(
    "options", [{"pos_label": "fraud"}, {"classes": ["ok", "fraud"]}], ids=["pos_label", "classes"]
)
def test_a_lone_column_is_the_positive_class_s(method, options):
    values = WIDE.good - 0.5 * (method == "decision_function")
    ev = one(WIDE.label, **{method: values}, **options)
    assert score(ev, "roc_auc") == close(metrics.roc_auc_score(IS_FRAUD, values))
    assert score(ev, "accuracy") == close(np.mean((WIDE.good > 0.5) == IS_FRAUD))


@pytest.mark.parametrize("tiny", [1e-30, np.float32(1e-12)])
def test_tiny_probabilities_of_the_first_class_keep_their_order(tiny):
    values = tiny * WIDE.good.to_numpy(type(tiny))
    ev = one(WIDE.label, predict_proba=values, pos_label="fraud")
    assert score(ev, "roc_auc") == close(metrics.roc_auc_score(IS_FRAUD, values))


def test_an_estimator_s_decision_function_is_not_turned_round():
    X, y = binary()
    labels = np.where(y, "good", "bad")
    model = LogisticRegression().fit(X, labels)
    said = {each: getattr(model, each)(X) for each in ("decision_function", "predict_proba")}
    expected = metrics.roc_auc_score(y, said["decision_function"])
    assert score(one(labels, **said, pos_label="bad"), "roc_auc") == close(expected)
    margin = {"decision_function": said["decision_function"], "pos_label": "bad"}
    with pytest.raises(ValueError, match="contradicts predict on every row"):
        one(labels, predict=model.predict(X), **margin)
    with pytest.raises(ValueError, match="pos_label or the last of classes"):
        one(labels, classes=["bad", "good"], **margin)


@pytest.mark.parametrize("header", ["{}", "P({})", "proba_{}", "{} score"])
@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_named_columns_go_by_name(header, frame):
    labels, sure = ["cat", "not cat", "dog"], np.eye(3) * 0.7 + 0.1
    proba = frame({header.format(labels[i]): sure[:, i] for i in (2, 0, 1)})
    assert score(one(labels, predict_proba=proba), "accuracy") == 1


def test_columns_that_are_only_partly_named():
    proba = pd.DataFrame({"good": [0.9, 0.1], "bda": [0.1, 0.9]})
    with pytest.raises(ValueError, match="only some are named"):
        one(["good", "bad"], predict_proba=proba)
    assert score(one(["good", "bad"], predict_proba=proba["good"]), "accuracy") == 1


def test_several_targets_are_sent_to_from_scores():
    with pytest.raises(ValueError, match=r"multilabel.*from_scores"):
        one(np.eye(3), predict=np.eye(3))


def test_zeros_and_ones_are_classes_that_regression_metrics_can_score():
    ev = one([0, 1, 1, 0], predict=[0, 1, 0, 0])
    assert (score(ev, "recall"), score(ev, "neg_mean_absolute_error")) == (0.5, -0.25)


TRUE = np.array(list("abc"))[RNG.integers(3, size=90)]
SAID = np.where(RNG.random(90) < 0.7, TRUE, RNG.choice([*"abc", "sorry", "??"], 90))
KAPPA = metrics.make_scorer(metrics.cohen_kappa_score)


@pytest.mark.parametrize(
    ("scoring", "expected"),
    [
        ("accuracy", metrics.accuracy_score(TRUE, SAID)),
        ("f1_macro", metrics.f1_score(TRUE, SAID, labels=list("abc"), average="macro")),
        (
            "precision_weighted",
            metrics.precision_score(TRUE, SAID, labels=[*"abc"], average="weighted"),
        ),
        ("balanced_accuracy", np.mean([np.mean(SAID[c == TRUE] == c) for c in "abc"])),
        (KAPPA, metrics.cohen_kappa_score(TRUE, SAID)),
        (metrics.make_scorer(lambda y, said: np.mean(y == said)), np.mean(TRUE == SAID)),
        (
            metrics.make_scorer(metrics.recall_score, average="macro", zero_division=1),
            metrics.recall_score(TRUE, SAID, labels=list("abc"), average="macro"),
        ),
    ],
)
@pytest.mark.parametrize("codes", ["abc", [3, 5, 6]])
def test_an_answer_of_no_class_is_wrong(scoring, expected, codes):
    name = dict(zip("abc", codes, strict=True)) | {"sorry": "sorry", "??": None}
    ev = one([*map(name.get, TRUE)], predict=[*map(name.get, SAID)], classes=list(codes))
    table = ek.summarize(ev, scoring)
    assert table[0].low < table[0].estimate == close(expected)
    assert f"m: {np.isin(SAID, ['sorry', '??']).sum()} of its answers are of no" in table.footer


def test_answers_of_no_class_in_the_other_questions():
    given = {"m": {"predict": [SAID[test] for _, test in KFold(3).split(TRUE)]}}
    ev = Evaluation.from_predictions(TRUE, KFold(3).split(TRUE), given, classes=list("abc"))
    said = np.where(np.isin(SAID, list("abc")), SAID, "z")
    expected = metrics.confusion_matrix(TRUE, said)[:3]
    assert np.array_equal(ev.confusion_matrices()["m"].sum(axis=0), expected)
    display = ek.ConfusionDisplay.from_evaluation(ev)
    assert np.array_equal(display.confusions[0].counts, expected)
    assert display.axes_[0].get_xticklabels()[-1].get_text() == "(no class)"
    assert None in [row.predicted for row in ek.hard_rows(ev)]
    assert len(ek.summarize_classes(ev)) == 9
    assert "(no class)" in ek.report(ev, rows=30).to_html()
    with pytest.raises(ValueError, match="no value for an answer outside the classes"):
        ev.scores(ek.make_cost_scorer(1 - np.eye(3), labels=list("abc")))
    with pytest.raises(ValueError, match=r"'\?\?'|'sorry'.*pass classes"):
        one(TRUE, predict=SAID)
    with pytest.raises(ValueError, match="'A ', where the class is 'a'"):
        one(TRUE, predict=["A ", *SAID[1:]], classes=list("abc"))


def test_grades_keep_their_order():
    levels, y = ["low", "mid", "high", "top"], np.repeat([0, 1, 3], 10)
    said = np.where(np.arange(30) % 3, y, np.roll(y, 10))
    kappa = metrics.make_scorer(metrics.cohen_kappa_score, weights="quadratic")
    expected = metrics.cohen_kappa_score(y, said, labels=range(4), weights="quadratic")
    text, texts = np.take(levels, y), np.take(levels, said)
    for ev in (
        one(pd.Categorical(text, levels, ordered=True), predict=texts),
        one(pl.Series(text, dtype=pl.Enum(levels)), predict=texts),
        one(text, predict=texts, classes=levels),
    ):
        assert score(ev, kappa) == close(expected)
        assert [row.label for row in ek.summarize_classes(ev, "recall")[:2]] == ["low", "mid"]
    with pytest.warns(UserWarning, match="alphabetically"):
        score(one(text, predict=texts), kappa)


@pytest.mark.parametrize(("positive", "negative"), [("a", "z"), ("z", "a"), (1, 0)])
@pytest.mark.parametrize("is_named", [True, False])
def test_ties_do_not_follow_the_labels_names(positive, negative, is_named):
    options = {"classes": [negative, positive], "pos_label": positive if is_named else None}
    ev = one([positive, negative, positive], predict_proba=[0.5, 0.2, 0.1], **options)
    assert ev.predictions("m")["predict"][0][0] == negative
    for miss, expected in ((1, [0, 0, 0]), (4, [1, 0, 0]), (9, [1, 1, 0])):
        costs = {(negative, positive): 1, (positive, negative): miss}
        decided = ev.decide(cost_matrix=costs).predictions("m")["predict"][0]
        assert (decided == positive).tolist() == expected


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_evaluate_takes_columns_by_name(frame):
    X, y = binary()
    patient, weight = np.arange(len(y)) // 3, 1.0 + y
    columns = {f"x{i}": column for i, column in enumerate(X.T)}
    table = frame(columns | {"y": y, "w": weight, "patient": [f"p{each:02}" for each in patient]})
    names = {"groups": "patient", "sample_weight": "w", "keep": "x0", "cv": GroupKFold(3)}
    ev = ek.evaluate(GaussianNB(), table, "y", **names)
    plain = ek.evaluate(GaussianNB(), X, y, groups=patient, sample_weight=weight, cv=GroupKFold(3))
    by_name = ek.summarize(ev, "roc_auc", by="x0")
    assert list(by_name) == list(ek.summarize(plain, "roc_auc", by=X[:, 0]))
    assert "did not see them: patient, w." in by_name.footer
    with pytest.raises(TypeError, match="X must be a DataFrame"):
        ek.evaluate(GaussianNB(), X, y, groups="patient")


def test_a_fitted_model_still_gets_a_named_column_that_it_reads():
    model = LinearRegression().fit(WIDE[["good", "shop"]], WIDE.amount)
    frame = WIDE[["good", "shop", "amount"]].set_axis(range(1000, 1300))
    ev = ek.evaluate(model, frame, "amount", cv="prefit", groups="shop")
    assert score(ev, "r2") == close(model.score(WIDE[["good", "shop"]], WIDE.amount))
    assert ev.ids.tolist() == list(range(1000, 1300))


KEEP = {"return_estimator": True, "return_indices": True}


@pytest.mark.parametrize("scoring", [None, ["accuracy", "f1"], {"roc_auc": "roc_auc"}])
def test_cv_results_refuse_other_rows(scoring):
    X, y = binary()
    results = cross_validate(DecisionTreeClassifier(random_state=0), X, y, scoring=scoring, **KEEP)
    order = X[:, 0].argsort()
    with pytest.raises(ValueError, match="in that order"):
        Evaluation.from_cv_results(results, X[order], y[order])


def test_cv_results_of_an_unknown_score_are_only_doubted():
    X, y = regression()
    results = cross_validate(DecisionTreeRegressor(random_state=0), X, y, **KEEP)
    with pytest.warns(UserWarning, match="in that order"):
        Evaluation.from_cv_results(results, X[::-1], y[::-1])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "scoring", ["neg_log_loss", {"f1": "f1_macro"}, ek.get_scorer("recall", pos_label=0)]
)
def test_cv_results_of_any_named_scorer_are_recognised(scoring):
    X, y = binary()
    results = cross_validate(GaussianNB(), X, y, scoring=scoring, **KEEP)
    assert Evaluation.from_cv_results(results, X, y).design.n_splits == 5


@pytest.mark.parametrize(
    ("labels", "headers"),
    [
        ([0, 1], ["p0", "p1"]),
        ([-1, 1], ["p_-1", "p_1"]),
        ([False, True], ["p_0", "p_1"]),
        ([1.0, 2.0, 3.0], ["class-1", "class-2", "class-3"]),
        (["cat", "dog", "eel"], ["probCat", "probDog", "probEel"]),
        (["negative", "neutral", "positive"], ["p_neg", "p_neu", "p_pos"]),
        (["fraud", "ok"], ["p_fraud", "p_not_fraud"]),
    ],
)
def test_headers_as_people_write_them(labels, headers):
    frame = pd.DataFrame(np.eye(len(labels)), columns=headers).assign(y=labels)
    ev = Evaluation.from_columns(frame, "y", predict_proba={"m": headers[::-1]})
    assert score(ev, "accuracy") == 1


def test_a_lone_column_that_is_named_for_the_other_class():
    for labels, header in ((WIDE.label, "p_ok"), (1 * IS_FRAUD, "prob_0")):
        with pytest.raises(ValueError, match=f"{header!r} is named for"):
            one(labels, predict_proba=WIDE.good.rename(header), pos_label=labels[IS_FRAUD.argmax()])
    assert score(one(IS_FRAUD, predict_proba=WIDE.good.rename("model_0")), "roc_auc") > 0.8


def test_unnamed_columns_beside_ordered_labels():
    y = pd.Categorical(["low", "mid", "high"], ["low", "mid", "high"], ordered=True)
    with pytest.raises(ValueError, match="Name each for its class, or pass their order"):
        one(y, predict_proba=pd.DataFrame(np.eye(3), columns=["p0", "p1", "p2"]))


def test_the_footer_says_where_labels_that_were_not_given_come_from():
    y, chance = [0, 1] * 5, np.linspace(0.05, 0.95, 10)
    said = {"a": {"predict_proba": chance}, "b": {"predict": y, "predict_proba": chance}}
    by_split = {name: {k: [v[5:]] for k, v in each.items()} for name, each in said.items()}
    cost = ek.make_cost_scorer({(1, 0): 5, (0, 1): 1})
    for ev in (
        Evaluation.from_test_set(y, said),
        Evaluation.from_predictions(y, [(range(5), range(5, 10))], by_split),
    ):
        footer = ek.summarize(ev, "accuracy").footer
        assert "decisions of a come from the likeliest class" in footer
        assert "decisions of b come from each model's own predict" in footer
        assert "ev.decide" in ek.summarize(ev.select(["a"]), cost).footer


def test_a_true_class_rounded_to_zero_is_named_under_log_loss():
    chance = np.array([0.003, 0.002, 0.3, 0.8, 0.1, 0.6])
    said = {"full": {"predict_proba": chance}, "rounded": {"predict_proba": chance.round(2)}}
    ev = Evaluation.from_test_set([0, 1] * 3, said)
    footer = ek.compare(ev, "neg_log_loss").footer
    assert ("rounded: it gives" in footer, "full: it gives" in footer) == (True, False)
    assert "probability of 0" not in ek.compare(ev, "neg_brier_score").footer
