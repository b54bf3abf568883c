"""What the page holds, and what making it leaves alone."""

import html
import re
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC

from sklearn_evalkit import Evaluation, analysis, evaluate, make_cost_scorer, plotting
from sklearn_evalkit._sentences import merged, note
from sklearn_evalkit.reporting import _errors, report
from sklearn_evalkit.reporting._words import Interval, decimals_for, number
from tests.reporting.browser import CHROMIUM, chromium
from tests.reporting.pages import Page, of_labels, of_values, true_log_odds

SCRIPT, AMPERSAND, CHINESE = "<script>", "a & b", "模型"
LONG = "AVeryLongNameWithNoPlaceToBreakIt" * 3
TITLE = f"</title>{SCRIPT} {{{{ 1 + 1 }}}} {CHINESE} {LONG}"
BY = np.resize([SCRIPT, AMPERSAND, CHINESE, "$x$\x1b"], 160)
COSTS = {(SCRIPT, CHINESE): 5, (CHINESE, SCRIPT): 1}


@pytest.fixture(scope="module")
def ev():
    y, log_odds = true_log_odds(160)
    models = {SCRIPT: LinearSVC(), AMPERSAND: LogisticRegression(), CHINESE: GaussianNB()}
    y = np.array([CHINESE, SCRIPT])[y]
    return evaluate(models, log_odds[:, None], y, cv=3, pos_label=SCRIPT)


@pytest.fixture(scope="module")
def made(ev):
    return report(ev, by=BY, cost_matrix=COSTS, title=TITLE)


@pytest.fixture(scope="module")
def page(made):
    return Page(made)


def test_two_classes_get_every_section(page):
    assert page.sections == [
        *("Costs", "Scores", "Subgroups", "Classes", "Ranking", "Calibration", "Decisions"),
        *("Fit times", "Method"),
    ]
    assert page.gaps == []
    images = [image for of_section in page.images.values() for image in of_section]
    assert len(images) == 7
    assert all(len(image["alt"]) > 30 for image in images)
    assert f"NumPy {np.__version__}" in page.text["Method"]


def test_the_users_text_stays_text(made, page):
    assert made.to_html().count("<script") == 1  # our own
    assert page.text[""].count(TITLE) == 2
    names = {SCRIPT, f"{AMPERSAND} (by cost)", f"{CHINESE} (by cost)"}
    assert {row[0] for row in page.tables["Scores"][0][1:]} == names
    assert {row[0] for row in page.tables["Subgroups"][0][1:]} == set(BY)
    assert names <= set(page.drawn_text("Scores").splitlines())
    assert "$x$" in page.drawn_text("Subgroups")


def test_a_model_keeps_its_colour_where_another_is_left_out(made, page):
    marks = re.findall(r'fill="(#\w+)"/></svg><bdi>(.*?)</bdi>', made.to_html())
    colours = {html.unescape(name).removesuffix(" (by cost)"): colour for colour, name in marks}
    assert len(colours) == len(set(colours.values())) == 3
    assert all(colour in page.svg("Ranking") for colour in colours.values())
    assert f"Left out, for lack of probabilities: {SCRIPT}." in page.text["Calibration"]
    drawn = {name for name, colour in colours.items() if colour in page.svg("Calibration")}
    assert drawn == {AMPERSAND, CHINESE}


@pytest.mark.filterwarnings("ignore:Glyph")
def test_the_listed_calls_run(ev, page):
    names = vars(analysis) | vars(plotting) | {"make_cost_scorer": make_cost_scorer}
    names |= {"ev": ev, "by": BY, "cost_matrix": COSTS}
    by_cost = {name: f"{name} (by cost)" for name in (AMPERSAND, CHINESE)}
    decided = ev.select(list(by_cost)).decide(cost_matrix=COSTS).rename(by_cost)
    names["cheapest"] = ev.select(SCRIPT).merge(decided)
    calls = [call for call in page.calls if "(rules," not in call]
    answers = {call: eval(call, names) for call in calls}
    assert len(answers) > 15
    shown = {row[0]: float(row[2].split()[0]) for row in page.tables["Scores"][0][1:]}
    expected = {row.model: row.estimate for row in answers["summarize(cheapest, 'roc_auc')"]}
    assert shown == pytest.approx(expected, abs=5e-4)


def test_a_notebook_gets_the_page_in_a_frame(made):
    style, rest = made._repr_html_().split("</style>", 1)
    opening, frame = rest.split("</div>", 1)
    assert style.endswith(":has(+ iframe) {display: none}")
    assert html.unescape(re.sub("<.*?>", "", opening)) == str(made).replace("\n", "")
    assert set(re.findall(r"<(\w+)", opening)) == {"div", "p"}
    framed = re.fullmatch(r'<iframe [^<>]*srcdoc="([^"<>]*)"[^<>]*></iframe>', frame)
    assert html.unescape(framed[1]).replace('<base href="about:srcdoc">', "") == made.to_html()


@pytest.mark.slow
@pytest.mark.skipif(CHROMIUM is None, reason="There is no chromium on the PATH to open a report.")
def test_a_browser_shows_it_with_no_request_and_no_sideways_scroll(made, tmp_path):
    made.save(tmp_path / "two.html")
    wide = of_values(**{f"{LONG}{i}": 1e6 * np.sin(np.arange(60) * (i + 1)) for i in range(12)})
    scoring = {f"{LONG}{i}": "neg_mean_squared_error" for i in range(2)}
    report(wide, scoring).save(tmp_path / "wide.html")
    with chromium(tmp_path / "profile") as tab:
        for width in (390, 1280):
            for name in ("wide.html", "two.html"):
                tab.open(tmp_path / name, width)
                assert tab.faults() == {}
        assert tab.value("document.querySelector('h1').textContent") == TITLE


def test_text_classes_without_a_positive_one_lose_only_what_needs_it():
    y, log_odds = true_log_odds(80)
    given = {"mine": {"predict_proba": np.column_stack([expit(-log_odds), expit(log_odds)])}}
    page = Page(report(Evaluation.from_test_set(np.array(["no", "yes"])[y], given)))
    assert "No class is named as the positive." in page.text[""]
    assert (page.sections, page.gaps) == (["Scores", "Classes", "Method"], [])


def test_many_classes_list_the_hardest():
    y = np.arange(250) % 25
    given = {"good": {"predict": np.where(y == 24, 0, y)}, "poor": {"predict": y // 2}}
    page = Page(report(Evaluation.from_test_set(y, given, classes=np.arange(25))))
    _, hardest, *others = page.tables["Classes"][0]
    assert (hardest[0], len(others)) == ("24", 19)
    assert "1 of the 2 models" in page.text["Classes"]
    assert {"Ranking", "Calibration"}.isdisjoint(page.sections)


def test_many_models_are_cut_down_to_the_top_ones():
    y, log_odds = true_log_odds(300)
    noise = np.random.default_rng(1).normal(size=300)
    given = {f"m{i}": {"predict_proba": expit(log_odds + i * noise)} for i in range(6, 0, -1)}
    page = Page(report(Evaluation.from_test_set(y, given), by=np.arange(300) % 2))
    assert re.findall(r"m\d", page.drawn_text("Ranking")) == ["m5", "m4", "m3", "m2", "m1"]
    assert "5 of the 6 models" in page.text["Ranking"]
    assert page.tables["Subgroups"][1][0][3:] == ["m1", "m6", "m5", "m4", "m3", "m2"]


def test_a_search_and_a_model_that_never_fits():
    X = np.random.default_rng(0).normal(size=(40, 2))
    models = {"search": GridSearchCV(Ridge(), {"alpha": [0.1, 1e6]}, cv=2), "broken": Ridge(-1)}
    with pytest.warns(Warning, match="broken"):
        ev = evaluate(models, X, X[:, 0], cv=3, error_score=np.nan)
    made = report(ev)
    page = Page(made)
    assert page.gaps == []
    assert page.tables["Fit times"][1][1] == ["search", "alpha=0.1", "3 of 3"]
    assert "broken: the fit failed on 3 of 3 splits" in str(made)
    with pytest.raises(ValueError, match="Every fit failed"):
        report(ev.select("broken"))


def test_a_crash_spoils_one_part_and_leaves_pyplot_alone(monkeypatch):
    def crash(self, *args, **options):
        self._open(None)
        raise KeyError("<b>")

    monkeypatch.setattr(_errors.ResidualDisplay, "plot", crash)
    own = plt.figure()
    with plt.rc_context({"font.size": 3, "text.usetex": True}):
        before = dict(plt.rcParams)
        page = Page(report(of_values(a=np.resize([1, 2], 60), b=3)))
        assert dict(plt.rcParams) == before
    assert plt.get_fignums() == [own.number]
    assert page.gaps[0] == ("Residuals", "The residuals cannot be shown. KeyError: '<b>'")
    assert list(page.images) == ["Scores"]


def test_the_figures_keep_their_colours_and_words_under_any_style(ev, page):
    with plt.style.context(["dark_background", {"text.usetex": True, "font.family": "serif"}]):
        styled = Page(report(ev, by=BY, cost_matrix=COSTS))
    for section in page.images:
        colours = [set(re.findall(r"#[0-9a-f]{6}\b", each.svg(section))) for each in (page, styled)]
        assert colours[0] == colours[1], section
        assert styled.drawn_text(section) == page.drawn_text(section)


def test_the_size_does_not_grow_with_the_rows():
    rng = np.random.default_rng(0)
    few, many = (
        len(report(of_values(n_rows, mine=rng.normal(size=n_rows))).to_html())
        for n_rows in (3_000, 60_000)
    )
    assert many < 1.1 * few


def _broken_metric(y_true, y_pred):
    raise TypeError("my own mistake")


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"scoring": "acuracy"}, ValueError, "acuracy"),
        ({"scoring": ["accuracy", "neg_log_loss"]}, ValueError, "predict_proba"),
        ({"scoring": []}, ValueError, "one or more"),
        ({"scoring": {"accuracy", "f1"}}, TypeError, "Pass a list"),
        ({"scoring": make_scorer(_broken_metric)}, TypeError, "my own mistake"),
        ({"by": [1, 2]}, ValueError, "200 rows"),
        ({"cost_matrix": {(0, 1): 1}}, ValueError, "lacks"),
        ({"cost_matrix": {(0, 1): 1, (1, 0): [1, 2]}}, ValueError, "200 rows"),
        ({"cost_matrix": {("a", "b"): 1, ("b", "a"): 1}}, ValueError, "the data hold"),
        ({"labels": [0, 1]}, ValueError, "cost_matrix"),
    ],
)
def test_a_mistake_in_the_arguments_raises(options, error, message):
    with pytest.raises(error, match=message):
        report(of_labels(mine=slice(9)), **options)


def test_a_regression_has_no_costs():
    with pytest.raises(ValueError, match="regressors"):
        report(of_values(mine=1), cost_matrix=[[0, 1], [1, 0]])


@pytest.mark.parametrize("package", ["jinja2", "matplotlib"])
def test_a_missing_package_names_the_extra(package, monkeypatch):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(ImportError, match=r"sklearn-evalkit\[report\]"):
        report(of_values(mine=1))


def test_the_import_needs_neither():
    code = "import sys, sklearn_evalkit.reporting; print({'jinja2', 'matplotlib'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("estimate", "text"),
    [
        (Interval(0.87654, 0.8, 0.9), "0.877"),
        (Interval(0.87654, 0.8762, 0.8769), "0.8765"),
        (Interval(-12345.6), "\N{MINUS SIGN}12,346"),
        (Interval(-0.0001, -0.5, 0.5), "0.000"),
        (Interval(1.234e-12), "1.23e\N{MINUS SIGN}12"),
        (Interval(np.inf), "\N{INFINITY}"),
    ],
)
def test_numbers_keep_the_digits_that_matter(estimate, text):
    assert number(estimate.value, decimals_for([estimate])) == text


def test_a_note_on_several_models_is_given_once():
    counts = {"a": 1, "c": 2, "b": 1}
    notes = merged(note("no_class", name, n=n) for name, n in counts.items())
    assert [(each.models, each.text.partition(" of")[0]) for each in notes] == [
        (("a", "b"), "a, b: 1"),
        (("c",), "c: 2"),
    ]
