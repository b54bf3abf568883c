"""What every display owes to scikit-learn's conventions."""

import inspect
import io
import pickle
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.axis import Axis
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.ticker import LinearLocator
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import cross_validate
from sklearn.svm import SVC

import sklearn_evalkit as ek
from sklearn_evalkit import plotting
from sklearn_evalkit.plotting._canvas import literal
from tests.helpers import HERE, binary, regression, run_python, two_models

NAME = r"_<b> & $\broken$"
X, y = binary()
MODEL = LogisticRegression().fit(X, y)
EV = ek.evaluate(
    dict(zip([NAME, "b"], two_models().values(), strict=True)),
    X,
    y,
    cv=ek.Bootstrap(6, random_state=0),
)
RESULTS = cross_validate(
    MODEL, X, y, cv=ek.Bootstrap(3, random_state=0), return_estimator=True, return_indices=True
)
SCORES = pd.DataFrame(np.random.default_rng(0).random((9, 2)), columns=[NAME, "b"])
VALUES = regression(len(y))
REGRESSIONS = ek.evaluate({NAME: Ridge(), "b": Ridge(100)}, *VALUES, cv=3)
SITE = np.where(X[:, 1] > 0, NAME, "other")
PROBABILITY = MODEL.predict_proba(X)[:, 1]
MAKERS = [
    *(
        maker
        for kind, y_pred, options in (
            (plotting.RocDisplay, X[:, 0], {}),
            (plotting.ReliabilityDisplay, PROBABILITY, {"by": SITE}),
            (plotting.DecisionCurveDisplay, PROBABILITY, {"thresholds": [0.2, 0.4]}),
            (plotting.ConfusionDisplay, MODEL.predict(X), {}),
            (plotting.ScoreDisplay, PROBABILITY, {"scoring": ["roc_auc", "neg_log_loss"]}),
        )
        for maker in (
            partial(kind.from_estimator, MODEL, X, y, name=NAME, **options),
            partial(kind.from_predictions, y, y_pred, name=NAME, **options),
            partial(kind.from_evaluation, EV, **options),
        )
    ),
    partial(plotting.DecisionCurveDisplay.from_evaluation, EV, difference=EV.names, by=SITE),
    partial(plotting.ScoreDisplay.from_evaluation, EV, "f1", by={NAME: SITE}),
    partial(plotting.ResidualDisplay.from_evaluation, REGRESSIONS, by=SITE),
    partial(plotting.ResidualDisplay.from_estimator, Ridge().fit(*VALUES), *VALUES, name=NAME),
    partial(plotting.ResidualDisplay.from_predictions, X[:, 0], X[:, 1], by={NAME: X[:, 2]}),
    partial(plotting.LearningDisplay.from_estimator, {NAME: Ridge()}, *VALUES, "r2", cv=2),
    partial(ek.ComparisonDisplay.from_evaluation, EV, "f1", by=SITE),
    partial(ek.ImportanceDisplay.from_estimator, Ridge(), *VALUES, "r2", features={NAME: [0]}),
    partial(ek.ThresholdDisplay.from_evaluation, EV, cost_matrix=1 - np.eye(2), plot_flagged=True),
    *(
        maker
        for kind in (ek.CostCurve, ek.ThresholdDisplay)
        for maker in (
            partial(kind.from_estimator, MODEL, X, y, name=NAME),
            partial(kind.from_predictions, y, X[:, 0], name=NAME),
            partial(kind.from_evaluation, EV),
        )
    ),
    partial(ek.CostCurve.from_cv_results, RESULTS, X, y, name=NAME),
    partial(ek.CostCurve.from_evaluation, EV, difference=EV.names, x_axis="cost_ratio"),
    partial(ek.ThresholdDisplay.from_evaluation, EV, kind="pr"),
    partial(ek.ComparisonDisplay.from_evaluation, EV, "f1", rope=0.01),
    partial(ek.CriticalDifferenceDisplay.from_results, SCORES, method="nemenyi"),
    partial(ek.BiasVarianceDisplay.from_evaluation, EV),
    partial(
        ek.RaceDisplay.from_search,
        ek.RaceSearchCV(SVC(), {"C": [1e-4, 1e-2, 1]}, cv=5).fit(X, y),
        name=NAME,
    ),
    partial(
        ek.BiasVarianceDisplay.from_estimator,
        MODEL,
        X,
        y,
        param_name="tol",
        param_range=[1],
        cv=ek.Bootstrap(4, random_state=0),
        name=NAME,
    ),
]


@pytest.fixture(params=MAKERS, ids=lambda maker: maker.func.__qualname__)
def make(request):
    return request.param


def test_every_display_is_covered():
    assert {maker.func.__self__ for maker in MAKERS} == {
        getattr(plotting, name) for name in plotting.__all__
    }


def test_init_only_stores_and_plot_redraws(make):
    display = make()
    parameters = inspect.signature(type(display)).parameters
    assert {each.kind for each in parameters.values()} == {inspect.Parameter.KEYWORD_ONLY}
    stored = {name: getattr(display, name) for name in parameters}
    copy, (figure, ax) = type(display)(**stored), plt.subplots()
    assert vars(copy).keys() == stored.keys()
    n_figures = len(plt.get_fignums())
    is_image = hasattr(display, "im_")
    look = {"im_kw": {"cmap": "Reds"}} if is_image else {"curve_kwargs": {"c": "red", "lw": 4}}
    assert copy.plot(ax, despine=True, **look) is copy
    assert (copy.ax_, copy.figure_, len(plt.get_fignums())) == (ax, figure, n_figures)
    if is_image:
        assert {image.get_cmap().name for image in np.ravel(copy.im_)} == {"Reds"}
    else:
        looks = {(line.get_color(), line.get_linewidth()) for line in np.ravel(copy.line_)}
        assert looks == {("red", 4)}
    assert not copy.axes_[0].spines["right"].get_visible()


def test_chance_level(make):
    display = make()
    if "plot_chance_level" in inspect.signature(display.plot).parameters:
        display.plot(plot_chance_level=True, chance_level_kw={"color": "green"})
        assert display.chance_level_.get_color() == "green"
    else:
        assert display.chance_level_ is None


def texts_of(figure):
    return [" ".join(text.get_text().split()) for text in figure.findobj(Text)]


def test_names_stay_text(make):
    figure = make().figure_
    figure.savefig(io.BytesIO(), dpi=20)  # would fail on the name, if read as mathematics
    assert any(NAME in text.replace(r"\$", "$") for text in texts_of(figure))


def test_names_are_not_escaped_where_mathematics_is_off(make):
    with plt.rc_context({"text.parse_math": False}):
        texts = texts_of(make().figure_)
    assert any(NAME in text for text in texts)
    assert not any(r"\$" in text for text in texts)


def test_text_is_escaped_for_tex():
    with plt.rc_context({"text.usetex": True}):
        assert literal("_a $5 & 10%\nb") == "\\_a \\$5 \\& 10\\%\nb"


def test_panels_in_axes_that_belong_to_no_grid():
    ax = plt.figure().add_axes((0.5, 0.1, 0.4, 0.8))
    display = ek.ThresholdDisplay.from_evaluation(EV, ax=ax)
    assert [panel.get_position().x0 >= 0.5 for panel in display.axes_] == [True, True]


def test_a_model_looks_the_same_in_every_display_even_beside_one_that_failed():
    splits, rng = list(EV.splits), np.random.default_rng(0)
    said = {f"m{i}": rng.random(len(y)) for i in range(12)}
    predictions = {
        name: {"predict_proba": [None if name == "m1" else p[test] for _, test in splits]}
        for name, p in said.items()
    }
    ev = ek.Evaluation.from_predictions(y, splits, predictions)
    displays = [
        ek.CostCurve.from_evaluation(ev),
        ek.ThresholdDisplay.from_evaluation(ev, kind="pr"),
        plotting.RocDisplay.from_evaluation(ev),
        plotting.ReliabilityDisplay.from_evaluation(ev),
        plotting.DecisionCurveDisplay.from_evaluation(ev),
    ]
    first, *others = (
        {line.get_label().split()[0]: (line.get_color(), line.get_marker()) for line in each.line_}
        for each in [plotting.ScoreDisplay.from_evaluation(ev, "roc_auc"), *displays]
    )
    assert [len(set(part)) for part in zip(*first.values(), strict=True)] == [12, 12]
    del first["m1"]
    assert all(looks == first for looks in others)
    assert len({tuple(line.get_linestyle() for line in each.line_) for each in displays}) == 1


def test_displays_pickled_by_an_earlier_release():
    pickled = pickle.loads((HERE / "fixtures/ranks_and_displays_0.1.pickle").read_bytes())
    assert pickled["cost"].plot().line_.get_ydata().tolist() == [0, 0.25, 0]
    assert pickled["threshold"].plot().line_[-1].get_ydata().tolist() == [0, 0.5]
    assert len(ek.CriticalDifferenceDisplay(table=pickled["ranks"]).plot().bars_) == 2


@pytest.mark.slow
def test_everything_but_drawing_works_without_matplotlib():
    code = """
import sys
import sklearn_evalkit as ek
from sklearn_evalkit import *
assert not {"matplotlib", "polars", "dask", "tabulate", "tqdm"} & set(sys.modules)
sys.modules["matplotlib"] = None
from tests.helpers import binary, two_models
ev = ek.evaluate(two_models(), *binary(), cv=ek.Bootstrap(4))
print(ek.summarize(ev, "f1"), ek.compare(ev, "f1"), ek.compare_costs(ev), ek.bias_variance(ev))
for draw in (
    lambda: ek.CostCurve.from_evaluation(ev),
    lambda: ek.ThresholdDisplay.from_evaluation(ev),
    lambda: ek.ComparisonDisplay.from_evaluation(ev, "f1"),
    lambda: ek.BiasVarianceDisplay.from_evaluation(ev),
    lambda: ek.CriticalDifferenceDisplay.from_results([[1, 2], [2, 1]]),
):
    try:
        draw()
    except ImportError as error:
        print(error)
"""
    assert run_python(code).count("sklearn-evalkit[plot]") == 5


@pytest.mark.parametrize("layout", ["constrained", None, "own figure"])
def test_the_legend_clears_the_panels(layout):
    ax = None if layout == "own figure" else plt.subplots(layout=layout)[1]
    display = plotting.ReliabilityDisplay.from_evaluation(EV, by=SITE, ax=ax)
    display.figure_.draw_without_rendering()
    legend = display.ax_.get_legend().get_window_extent()
    assert legend.y0 >= 0
    assert all(legend.y1 <= panel.get_tightbbox().y0 for panel in display.axes_)


@pytest.mark.filterwarnings("ignore:Attempt to set non-positive", "ignore:Data has no positive")
@pytest.mark.parametrize(
    "prepare",
    [
        lambda ax: ax.set_xscale("log"),
        lambda ax: ax.set_yscale("log"),
        lambda ax: ax.xaxis.set_major_locator(LinearLocator(3)),
    ],
    ids=["log x", "log y", "locator"],
)
@pytest.mark.slow
def test_draws_on_the_user_s_own_axes(make, prepare):
    figure = plt.Figure(dpi=30)
    axes = figure.subplots(1, 2, sharex=True, sharey=True)
    prepare(axes[0])
    display = make(ax=axes[0])
    display.plot(axes[1])
    figure.draw_without_rendering()
    assert np.isfinite([ax.axis() for ax in display.axes_]).all()


def test_everything_shows_on_a_dark_background(make):
    def lightness(color):
        return np.dot(to_rgb(color), [0.3, 0.6, 0.1])

    with plt.style.context("dark_background"):
        display = make()
        figure = display.figure_
        ticks = {id(line) for axis in figure.findobj(Axis) for line in axis.findobj(Line2D)}
        lines = [line for line in figure.findobj(Line2D) if id(line) not in ticks]
        results = [line.get_color() for line in lines if line.get_zorder() > 1]
        results += [c for each in figure.findobj(LineCollection) for c in each.get_color()]
        assert min(map(lightness, results), default=1) > 0.3
        for text in figure.findobj(Text):
            if box := text.get_bbox_patch():
                assert abs(lightness(box.get_facecolor()) - lightness(text.get_color())) > 0.5


@pytest.mark.parametrize(
    "draw",
    [
        lambda name, ax: ek.ScoreDisplay.from_evaluation(EV.rename({"b": name}), "f1", ax=ax),
        lambda name, ax: ek.BiasVarianceDisplay.from_evaluation(EV.rename({"b": name}), ax=ax),
        lambda name, ax: ek.ConfusionDisplay.from_predictions(["a", name], ["a", "a"], ax=ax),
        lambda name, ax: ek.ResidualDisplay.from_predictions(
            X[:, 0], X[:, 1], by=np.where(y, name, "a"), ax=ax
        ),
    ],
)
def test_rows_keep_their_own_names_on_shared_axes(draw):
    axes, names = plt.Figure().subplots(1, 2, sharey=True), ["left", "right"]
    for name, ax in zip(names, axes, strict=True):
        draw(name, ax)
    assert [ax.get_yticklabels()[-1].get_text() for ax in axes] == names


def test_a_shared_axis_keeps_the_earlier_panel_in_view():
    left, right = plt.Figure().subplots(1, 2, sharey=True)
    first = ek.DecisionCurveDisplay.from_predictions(y, PROBABILITY, ax=left)
    ek.DecisionCurveDisplay.from_predictions(X[:, 0] > 2, PROBABILITY, ax=right)
    assert left.get_ylim()[1] > first.line_.get_ydata().max()


@pytest.mark.filterwarnings("ignore:Attempt to set non-positive")
@pytest.mark.parametrize("kind", [ek.RocDisplay, ek.ReliabilityDisplay, ek.CostCurve])
def test_a_log_axis_shows_the_curve_and_bends_the_chance_level(kind):
    ax = plt.Figure().add_subplot(xscale="log")
    x, height = kind.from_predictions(
        y, PROBABILITY, ax=ax, plot_chance_level=True
    ).chance_level_.get_data()
    assert 0 < ax.get_xlim()[0] < 0.01
    assert np.interp(np.log(0.05), np.log(x[1:]), height[1:]) == pytest.approx(0.05, rel=0.01)


def test_the_winners_span_a_log_axis():
    strip = ek.CostCurve.from_evaluation(EV, ax=plt.Figure().add_subplot(xscale="log")).strip_
    edges = [each[0, 0] for lines in strip.collections for each in lines.get_segments()]
    assert min(edges) < 0.01
