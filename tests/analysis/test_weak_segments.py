import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats
from sklearn.model_selection import KFold

import sklearn_evalkit as ek
from tests.helpers import fixed

N = 2000
rng = np.random.default_rng(0)
Y, LUCK = np.arange(N) % 2, rng.random(N)
X = pd.DataFrame(
    {
        "age": rng.integers(20, 60, N),
        "job": rng.choice(["cook", "clerk", "nurse"], N),
        "debt": np.where(rng.random(N) < 0.1, np.nan, rng.lognormal(size=N)),
        "day": pd.date_range("2024-01-01", periods=N // 10).repeat(10),
        "id": np.arange(N),
        "note": [f"text {number}" for number in range(N)],
    }
)


def said(is_weak, luck=LUCK):
    return {"predict": Y ^ (luck < np.where(is_weak, 0.6, 0.1))}


def weak_in(is_weak, **options):
    return ek.Evaluation.from_test_set(Y, {"m": said(is_weak)}, **options)


@pytest.mark.parametrize(
    ("is_weak", "text"),
    [
        ((X.age < 30) & (X.job == "cook"), "age < 30 and job = cook"),
        (X.debt.isna(), "debt is missing"),
        (X.day >= "2024-05-30", "day >= 2024-05-30"),
    ],
)
def test_it_is_found_once_and_told_in_words(is_weak, text):
    (row,) = table = ek.weak_segments(weak_in(is_weak), X)
    errors = said(is_weak)["predict"] != Y
    assert (row.segment, row.n) == (text, is_weak.sum())
    assert row.rows.tolist() == np.flatnonzero(is_weak).tolist()
    assert (row.loss, row.rest) == pytest.approx((errors[is_weak].mean(), errors[~is_weak].mean()))
    plain = stats.ttest_ind(1.0 * errors[is_weak], 1.0 * errors[~is_weak], equal_var=False)
    assert 0 < row.low < plain.confidence_interval(0.99).low
    assert "rare categories: id, note" in table.footer.replace(" and ", ", ")


def test_the_words_select_the_rows():
    (row,) = ek.weak_segments(weak_in(X.debt > X.debt.median()), pl.from_pandas(X[["debt"]]))
    assert X.query(row.segment).index.tolist() == row.rows.tolist()


def test_with_nothing_found_it_says_what_could_hide():
    table = ek.weak_segments(weak_in(False), X)
    hidden = float(table.footer.split("below about ")[1].split()[0])
    is_weak = (X.id < N / 10).to_numpy()
    lucks = np.random.default_rng(1).random((20, N))
    columns = X.assign(weak=is_weak).drop(columns="day")

    def power(gap):
        studies = ({"m": {"predict": Y ^ (luck < 0.1 + gap * is_weak)}} for luck in lucks)
        tables = (ek.weak_segments(ek.Evaluation.from_test_set(Y, m), columns) for m in studies)
        return np.mean([len(each) > 0 for each in tables])

    assert power(hidden / 2) < 0.7 <= power(hidden)
    assert not table
    assert table.to_frame()["segment"].empty
    assert all("gap" in each for each in (repr(table), table.to_latex(), table._repr_html_()))


def test_copies_in_groups_are_no_evidence():
    groups = np.arange(N) // 100
    ev = ek.Evaluation.from_test_set(Y, {"m": said(False, LUCK[groups] / 3)}, groups=groups)
    assert not ek.weak_segments(ev, X.iloc[groups])
    assert ek.weak_segments(
        ek.Evaluation.from_test_set(Y, {"m": said(False, LUCK[groups] / 3)}), X.iloc[groups]
    )


def test_against_finds_only_where_it_loses():
    models = {"new": said(X.job == "cook"), "old": said(False), "bad": said(True)}
    ev = ek.Evaluation.from_test_set(Y, models)
    assert [row.segment for row in ek.weak_segments(ev, X, model="new", against="old")] == [
        "job = cook"
    ]
    assert not ek.weak_segments(ev, X, model="new", against="bad")
    with pytest.raises(ValueError, match="pass model"):
        ek.weak_segments(ev, X)


def test_splits_weights_and_costs():
    is_weak, weight = (X.job == "cook").to_numpy(), np.arange(N) % 3
    labels, costs = said(is_weak)["predict"], {(1, 0): np.arange(N) / N, (0, 1): 0.5}
    ev = fixed(Y, list(KFold(5).split(Y)), options={"sample_weight": weight}, m=labels)
    (row,) = ek.weak_segments(ev, X[["job"]], loss=ek.make_cost_scorer(costs))
    paid = (labels != Y) * np.where(Y, costs[1, 0], 0.5)
    assert row.loss == pytest.approx(np.average(paid[is_weak], weights=weight[is_weak]))
    (worst,) = ek.hard_rows(ev, loss=ek.make_cost_scorer(costs), n=1)
    assert (worst.row, worst.loss) == ((paid * (weight > 0)).argmax(), paid[weight > 0].max())


def test_scores_of_items():
    right = said(X.job == "cook")["predict"] == Y
    ev = ek.Evaluation.from_scores(pd.DataFrame({"model": "m", "item": X.id, "score": right}))
    (row,) = ek.weak_segments(ev, X.set_index("id").sort_values("age"))
    assert (row.segment, row.loss) == (
        "job = cook",
        pytest.approx(1 - right[X.job == "cook"].mean()),
    )


@pytest.mark.parametrize("columns", [X[:10], np.zeros((N, 101))])
def test_refuses(columns):
    with pytest.raises(ValueError, match="at most 100 columns"):
        ek.weak_segments(weak_in(False), columns)


@pytest.mark.parametrize("labels", [["no", "yes"], [False, True], [0.5, 7.5]])
def test_the_target_s_own_column_is_not_searched(labels):
    frame = pd.DataFrame(
        {"outcome": np.resize(labels, 400), "said": labels[0], "twin": ["a", "b"] * 200}
    )
    ev = ek.Evaluation.from_columns(frame, "outcome", predict=["said"])
    table = ek.weak_segments(ev, frame[["outcome", "twin"]])
    assert [row.segment for row in table] == ["twin = b"]
    assert "outcome" in table.footer


def test_a_day_of_the_year_is_no_id_in_one_tested_year():
    day, rows = np.arange(730) % 365, np.arange(730)
    said = {"m": {"predict": [np.where(day[365:] > 300, 9.5, 0.5) + np.sin(rows[365:] ** 2)]}}
    ev = ek.Evaluation.from_predictions(np.zeros(730), [(rows[:365], rows[365:])], said)
    assert ek.weak_segments(ev, pd.DataFrame({"day": day}))[0].segment.startswith("day >")


def test_a_cost_that_is_a_function_of_x():
    frame = pd.DataFrame({"job": ["cook", "clerk", "nurse", "nurse"] * 50, "amount": 7.0})
    ev = ek.Evaluation.from_test_set([0, 1, 0, 1] * 50, {"m": {"predict": [1, 1, 0, 1] * 50}})
    cost = ek.make_cost_scorer({(0, 1): lambda X: X["amount"], (1, 0): 1})
    (row,) = ek.weak_segments(ev, frame, loss=cost)
    assert (row.segment, row.loss) == ("job = cook", pytest.approx(7))


def test_what_each_run_shows_is_found_in_two_runs():
    runs = [said(X.job == "cook", luck) for luck in (LUCK, LUCK[::-1])]
    (row,) = ek.weak_segments(ek.Evaluation.from_test_set(Y, {"m": runs}), X)
    assert row.segment == "job = cook"


def test_three_groups_can_hide_any_gap():
    table = ek.weak_segments(weak_in(False, groups=np.arange(N) % 3), X[["age"]])
    assert "a gap of any size could hide" in table.notes[0].text


def test_rare_categories_are_pooled():
    brand = np.where(np.arange(N) < 400, np.arange(N) // 4, -(np.arange(N) % 3) - 1).astype(str)
    (row,) = ek.weak_segments(weak_in(np.arange(N) < 400), pd.DataFrame({"brand": brand}))
    assert (row.segment, row.n) == ("brand is rare", 400)


def test_with_no_column_to_search_it_gives_no_all_clear():
    assert str(ek.weak_segments(weak_in(False), X[["id"]])).startswith("Nothing was searched")
