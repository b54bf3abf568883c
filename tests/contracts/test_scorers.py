"""Our scorer strings work wherever scikit-learn's do."""

import pickle

import numpy as np
import pytest
from sklearn import config_context, metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_validate

import sklearn_evalkit as ek
from tests.contracts.consumers import CONSUMERS, GRID, MODEL
from tests.helpers import binary, run_python

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning")
X, y = binary()
SCORES = {"response_method": "decision_function"}
#: Each string, built again by hand.
BY_HAND = {
    "neg_cost_curve_area": metrics.make_scorer(
        ek.cost_curve_area, greater_is_better=False, **SCORES
    ),
    "break_even_point": metrics.make_scorer(ek.break_even_point_score, **SCORES),
    **{
        name: metrics.make_scorer(getattr(ek, f"{name}_score"), **SCORES)
        for name in ("sensitivity_at_specificity", "precision_at_top")
    },
    "net_benefit": metrics.make_scorer(
        lambda y, p: np.mean((p >= 0.5) * np.where(y == 1, 1, -1)), response_method="predict_proba"
    ),
    "neg_error_rate": metrics.make_scorer(metrics.zero_one_loss, greater_is_better=False),
    "specificity": metrics.make_scorer(lambda y, p: np.mean(p[y != 1] != 1)),
    "neg_false_positive_rate": metrics.make_scorer(lambda y, p: -np.mean(p[y != 1] == 1)),
    "f2": metrics.make_scorer(metrics.fbeta_score, beta=2),
    "f0_5": metrics.make_scorer(metrics.fbeta_score, beta=0.5),
    "registered_cost": metrics.make_scorer(
        lambda y, p: -np.mean((y != p) * np.where(y == 1, 5, 1))
    ),
}


@pytest.fixture(autouse=True)
def _register():
    # scikit-learn 1.6's LogisticRegressionCV recodes the labels as -1 and 1.
    costs = [[0, 0, 1], [0, 0, 1], [5, 5, 0]]
    ek.register_scorer("registered_cost", ek.make_cost_scorer(costs, labels=[-1, 0, 1]))


@pytest.mark.parametrize("name", BY_HAND)
@pytest.mark.parametrize("consumer", CONSUMERS)
@pytest.mark.slow
def test_string_works_in(consumer, name):
    if consumer == "TunedThresholdClassifierCV" and name in list(BY_HAND)[:5]:
        pytest.skip("it tunes scorers of predicted labels only")
    found = CONSUMERS[consumer](X, y, name, 2)
    assert np.isfinite(found).all()
    if consumer in ("cross_validate_list", "cross_validate_dict"):
        consumer = "cross_validate"
    expected = CONSUMERS["grid" if consumer == "refit_name" else consumer](X, y, BY_HAND[name], 2)
    np.testing.assert_allclose(found, expected, atol=1e-12)


@pytest.mark.parametrize("name", ["f2", "registered_cost"])
@pytest.mark.parametrize("consumer", CONSUMERS)
@pytest.mark.slow
def test_works_with_two_jobs(consumer, name):
    # LogisticRegressionCV looks the string up inside its workers, which have not imported us.
    scoring = ek.get_scorer(name) if consumer == "LogisticRegressionCV" else name
    run = CONSUMERS[consumer]
    np.testing.assert_allclose(run(X, y, scoring, 2, n_jobs=2), run(X, y, name, 2), atol=1e-12)


@pytest.mark.parametrize("ours_first", [True, False])
@pytest.mark.slow
def test_either_import_order(ours_first):
    imports = ["import sklearn_evalkit", "from tests.contracts.consumers import CONSUMERS"]
    code = "\n".join(imports if ours_first else imports[::-1])
    code += (
        "\nfrom tests.helpers import binary"
        "\nprint(len([run(*binary(), 'f2', 2) for run in CONSUMERS.values()]))"
    )
    assert run_python(code) == str(len(CONSUMERS))


@pytest.mark.slow
def test_search_unpickled_in_a_new_process(tmp_path):
    search = GridSearchCV(MODEL, GRID, scoring="break_even_point", cv=2).fit(X, y)
    (tmp_path / "search").write_bytes(pickle.dumps((search, X, y)))
    code = (
        "import pickle, sys; search, X, y = pickle.load(open(sys.argv[1], 'rb'));"
        "print(search.fit(X, y).score(X, y))"
    )
    assert float(run_python(code, tmp_path / "search")) == search.score(X, y)


@pytest.mark.parametrize("name", BY_HAND)
def test_is_a_real_scorer_whose_weights_are_repeats(name):
    scorer, weight = ek.get_scorer(name), np.arange(len(y)) % 3
    assert type(scorer) is type(metrics.get_scorer("f1"))
    model = LogisticRegression().fit(X, y)
    repeated = scorer(model, X.repeat(weight, axis=0), y.repeat(weight))
    assert scorer(model, X, y, sample_weight=weight) == pytest.approx(repeated)


@pytest.mark.parametrize("name", BY_HAND)
def test_weights_are_routed(name):
    weight, split = np.arange(len(y)) % 3, (np.arange(60), np.arange(60, 120))
    with config_context(enable_metadata_routing=True):
        scorer = ek.get_scorer(name, pos_label=0).set_score_request(sample_weight=True)
        model = LogisticRegression().set_fit_request(sample_weight=False)
        found = cross_validate(
            model, X, y, cv=[split], scoring=scorer, params={"sample_weight": weight}
        )
    direct = ek.get_scorer(name, pos_label=0)
    expected = direct(model.fit(X[:60], y[:60]), X[60:], y[60:], sample_weight=weight[60:])
    assert found["test_score"][0] == pytest.approx(expected)
