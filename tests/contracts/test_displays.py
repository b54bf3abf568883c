"""What every display owes to scikit-learn's conventions."""

import inspect
import io
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_validate

import sklearn_evalkit as ek
from sklearn_evalkit import plotting
from tests.helpers import binary, run_python, two_models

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
MAKERS = [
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
        ek.BiasVarianceDisplay.from_estimator,
        MODEL,
        X,
        y,
        param_name="C",
        param_range=[1],
        cv=ek.Bootstrap(4, random_state=0),
        name=NAME,
    ),
]


@pytest.fixture(params=MAKERS, ids=lambda maker: maker.func.__qualname__)
def make(request):
    return request.param


def test_every_display_is_covered():
    assert {maker.func.__self__ for maker in MAKERS} == {getattr(ek, n) for n in plotting.__all__}


def test_init_only_stores_and_plot_redraws(make):
    display = make()
    parameters = inspect.signature(type(display)).parameters
    assert {each.kind for each in parameters.values()} == {inspect.Parameter.KEYWORD_ONLY}
    stored = {name: getattr(display, name) for name in parameters}
    copy, (figure, ax) = type(display)(**stored), plt.subplots()
    assert vars(copy).keys() == stored.keys()
    n_figures = len(plt.get_fignums())
    assert copy.plot(ax, curve_kwargs={"c": "red", "lw": 4}, despine=True) is copy
    assert (copy.ax_, copy.figure_, len(plt.get_fignums())) == (ax, figure, n_figures)
    assert {(line.get_color(), line.get_linewidth()) for line in np.ravel(copy.line_)} == {
        ("red", 4)
    }
    assert not getattr(copy, "axes_", [ax])[0].spines["right"].get_visible()


def test_chance_level(make):
    display = make()
    if "plot_chance_level" in inspect.signature(display.plot).parameters:
        display.plot(plot_chance_level=True, chance_level_kw={"color": "green"})
        assert display.chance_level_.get_color() == "green"
    else:
        assert display.chance_level_ is None


def test_names_stay_text(make):
    figure = make().figure_
    figure.savefig(io.BytesIO())  # would fail on the name, if it were read as mathematics
    texts = [text.get_text().replace(r"\$", "$") for text in figure.findobj(Text)]
    assert any(NAME in text for text in texts)


def test_everything_but_drawing_works_without_matplotlib():
    code = """
import sys
import sklearn_evalkit as ek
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
