"""All that an Evaluation knows comes back from a file, a pickle and a CSV file."""

import io
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import model_selection as ms
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC

import sklearn_evalkit as ek
from sklearn_evalkit import Evaluation
from tests.evaluation.test_items import BOTH, GRADES
from tests.helpers import binary, close, multiclass, named, two_models

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore:.*fits failed")
X, y = binary(60)
DAYS = pd.Series(pd.date_range("2024-03-30", periods=60, freq="D"))
KEEP = {
    "size": pd.Categorical.from_codes(np.arange(60) % 3 - 1, ["small", "large"], ordered=True),
    "split": [f"0{row % 2}" for row in range(60)],
    "day": DAYS,
    "age": X[:, 0],
}
ROWS = {"groups": np.arange(60) // 2, "sample_weight": 1 + y, "pos_label": "bad", "keep": KEEP}
ROWS["ids"] = [f"id {row}" for row in range(60)]
ONE_SPLIT = [(np.arange(31), np.arange(31, 60))]
FITTED, BROKEN = GaussianNB().fit(X, y), LogisticRegression()
SAID = ["1" if row % 4 else "sorry" for row in range(60)]

MAKERS = {
    "rows": lambda: ek.evaluate(two_models(), X, named(y), cv=ms.GroupKFold(3), **ROWS),
    "a leak in untested rows": lambda: ek.evaluate(two_models(), X, named(y), cv=ONE_SPLIT, **ROWS),
    "margins": lambda: ek.evaluate(LinearSVC(), X, named(y), cv=3, pos_label="bad"),
    "frozen": lambda: ek.evaluate(
        {"seen": FrozenEstimator(FITTED), "refitted": FITTED}, X, y, cv=3
    ),
    "failed": lambda: ek.evaluate(
        {"broken": LogisticRegression(C=-1), "0.10": GaussianNB()}, X, y, cv=3, error_score=np.nan
    ),
    "failed runs": lambda: ek.evaluate(
        {"some": [FITTED, BROKEN, FITTED], "none": [BROKEN]}, X, y, cv="prefit", error_score=np.nan
    ),
    "decided": lambda: ek.evaluate(GaussianNB(), X, y, cv=3).decide(threshold=0.2),
    "one class": lambda: ek.evaluate(GaussianNB(), *multiclass(60), cv=3).one_vs_rest(2),
    "strays": lambda: Evaluation.from_test_set(
        y.astype(str), {"m": {"predict": SAID}}, classes=["1", "0"], time=DAYS.dt.month
    ),
    "dates": lambda: Evaluation.from_test_set(
        y, {"m": {"predict": 1 - y}}, time=DAYS.dt.floor("7D").dt.tz_localize("Europe/Berlin")
    ),
    "a regression of 0 and 1": lambda: ek.evaluate(Ridge(), X, y, cv=3),
    "items": lambda: Evaluation.from_scores(GRADES, groups="topic", **BOTH),
}


def through_a_file(ev, folder):
    ev.save(folder / "ev")
    return Evaluation.load(folder / "ev")


TRIPS = {
    "file": through_a_file,
    "pickle": lambda ev, _: pickle.loads(pickle.dumps(ev)),
    "frame": lambda ev, _: Evaluation.from_frame(ev.to_frame()),
    "pandas": lambda ev, _: Evaluation.from_frame(pd.read_csv(io.StringIO(ev.to_frame().to_csv()))),
    "polars": lambda ev, _: Evaluation.from_frame(pl.read_csv(ev.to_frame().to_csv().encode())),
}


@pytest.mark.parametrize("trip", TRIPS)
@pytest.mark.parametrize("kind", MAKERS)
def test_the_same_tables(kind, trip, tmp_path):
    ev = MAKERS[kind]()
    again = TRIPS[trip](ev, tmp_path)
    assert (repr(again), again.design) == (repr(ev), ev.design)
    assert again.ids.tolist() == ev.ids.tolist()
    scoring = "seconds" if ev.y is None else "r2" if ev.classes is None else "accuracy"
    scoring = ["recall", "roc_auc"] if kind in ("rows", "margins") else scoring
    for by in (None, *(ev._record.target.kept or ())):
        first, second = (ek.summarize(each, scoring, by=by) for each in (ev, again))
        assert second.footer == first.footer
        for row, expected in zip(second, first, strict=True):
            assert vars(row) == pytest.approx(vars(expected))


def test_one_model_s_runs_take_no_room_in_the_others():
    said, labels = {"predict_proba": np.linspace(0, 1, 2000)}, np.arange(2000) % 2
    singles = Evaluation.from_test_set(labels, {f"m{i}": said for i in range(20)})
    runs = Evaluation.from_test_set(labels, {"net": [said] * 20})
    sizes = [len(pickle.dumps(each)) for each in (singles, runs, singles.merge(runs))]
    assert sizes[2] <= sizes[0] + sizes[1]


LINES = pd.DataFrame({"model": "a", "row": [2, 0, 1], "y_true": [*"xxy"], "predict": [*"yxy"]})
WEIGHED = LINES.assign(w=[1, 10, 10])


def test_weights_follow_their_lines():
    for weights in ("w", WEIGHED["w"]):
        ev = Evaluation.from_frame(WEIGHED, sample_weight=weights)
        assert ev.scores("accuracy")["a"] == close([20 / 21])


def test_columns_of_a_frame_that_leaves_rows_untested():
    frame = WEIGHED.assign(split=0, row=LINES.row + 2, site=[*"ppq"])
    options = {"groups": "site", "sample_weight": "w", "ids": "row"}
    ev = Evaluation.from_frame(frame, splits=[([0, 1], [2, 3, 4])], **options)
    assert (ev.scores("accuracy")["a"], ev.design.leak) == (close([20 / 21]), None)


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (LINES, {"sample_weight": [1, 10, 10]}, "could follow either"),
        (LINES.assign(Split=[0, 1, 1]), {}, "'Split'.*'split'"),
        (LINES.assign(fold=[0, 1, 1]), {}, "'fold'.*Rename it to 'split'"),
        (LINES.rename(columns={"predict": "predict "}), {}, "'predict '.*'predict'"),
        (LINES.assign(predict_proba_Y=0.5), {}, "'predict_proba_Y'.*'y'"),
        (LINES.assign(y_true=[None, "x", "y"]), {}, "keep_default_na"),
        (pd.concat([WEIGHED, LINES.assign(model="b", w=1)]), {"sample_weight": "w"}, "row 0 has"),
        (
            pd.concat([LINES.assign(model=m, about=f'{{"pos_label": "{m}"}}') for m in "xy"]),
            {},
            "differ in pos_label",
        ),
    ],
)
def test_what_would_be_misread_is_refused(frame, options, message):
    with pytest.raises(ValueError, match=message):
        Evaluation.from_frame(frame, **options)


def test_a_column_called_time_is_not_guessed():
    with pytest.warns(UserWarning, match="time='time'"):
        Evaluation.from_frame(LINES.assign(time=[0.1, 0.1, 0.2]))


def test_merge_keeps_the_positive_class_and_the_rows():
    said = {"predict_proba": np.eye(2)[[0, 1, 1, 1]]}

    def make(name, **options):
        return Evaluation.from_test_set([0, 0, 1, 1], {name: said}, **options)

    with pytest.raises(ValueError, match=r"pos_label \(1 and 0\)"):
        make("a").merge(make("b", pos_label=0))
    with pytest.raises(ValueError, match="order of their rows"):
        make("a", ids=[0, 1, 2, 3]).merge(make("b", ids=[1, 0, 2, 3]))
    with pytest.raises(ValueError, match="kept column 'site'"):
        make("a", keep={"site": [*"xxyy"]}).merge(make("b", keep={"site": [*"xyyy"]}))
    both = make("a", keep={"site": [*"xxyy"]}).merge(make("b", ids=[*"abcd"], pos_label=1))
    assert (both.ids.tolist(), len(ek.summarize(both, "f1", by="site"))) == ([*"abcd"], 4)


def test_a_filtered_frame_keeps_its_positive_class_or_is_refused():
    ev = ek.evaluate({"m": [FITTED] * 3}, X, y, cv="prefit", pos_label=0)
    frame = ev.to_frame()
    again = Evaluation.from_frame(frame[frame.run > 0])
    assert again.scores("recall")["m"] == close(ev.scores("recall")["m"][1:])
    with pytest.raises(ValueError, match="filtered out"):
        Evaluation.from_frame(frame[frame.row > 0])
