"""The rules for awkward input, over every public name.

A rule applies to each name whose call reads the data that the rule is about. The rules that
concern a single name, such as the limit on size, are tested with that name.
"""

import functools

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.exceptions import UndefinedMetricWarning

import sklearn_evalkit as ek
from tests.contracts.calls import CALLS, CLEAN, LABELS, ROWS, SCORES, Data, N, numbers
from tests.helpers import close

pytestmark = pytest.mark.filterwarnings("ignore:X has feature names")

ARRAYS = [field for field, value in CLEAN.items() if isinstance(value, np.ndarray)]
PAIRS = [("labels_a", "labels_b"), SCORES, ("folds_a", "folds_b")]
#: These read scores as the greater label's, as scikit-learn does.
TAKE_THE_GREATER_LABEL = {
    "CostCurveDisplay",
    "cost_curve_area",
    "delong_test",
    "pointwise_loss",
    "bias_variance",
    "BiasVarianceDisplay",
}


@functools.cache
def on_clean_data(name):
    data = Data()
    found = numbers(CALLS[name](data))
    plt.close("all")
    return found, data.read


def run(name, /, **changes):
    return CALLS[name](Data(**changes))


def names_that_read(*fields):
    names = [name for name in CALLS if on_clean_data(name)[1] & set(fields)]
    return pytest.mark.parametrize("name", names)


def assert_unchanged(name, /, **changes):
    assert numbers(run(name, **changes)) == close(on_clean_data(name)[0], 1e-6)


def relabelled(negative, positive, hold=np.asarray):
    labels = {field: hold(np.array([negative, positive])[CLEAN[field]]) for field in LABELS}
    return labels | {"classes": (negative, positive), "positive": positive}


def in_pandas(values, index):
    return (pd.Series if values.ndim == 1 else pd.DataFrame)(values, index=index)


def frozen(values):
    values = values.copy()
    values.flags.writeable = False
    return values


def test_every_public_name_is_covered():
    assert sorted(CALLS) == sorted(ek.__all__)
    for name in CALLS:
        found, read = on_clean_data(name)
        assert read & set(ARRAYS), name
        assert np.isfinite(found).any(), name


CONTAINERS = {
    "list": lambda v: v.tolist(),
    "shuffled index": lambda v: in_pandas(v, np.random.default_rng(v.size).permutation(len(v))),
    "repeated index": lambda v: in_pandas(v, [7] * len(v)),
    "polars": lambda v: pl.Series(v) if v.ndim == 1 else pl.DataFrame(v, orient="row"),
    "read-only": frozen,
}


@pytest.mark.parametrize("container", CONTAINERS)
@names_that_read(*ARRAYS)
@pytest.mark.slow
def test_containers_change_nothing(name, container):
    assert_unchanged(name, **{field: CONTAINERS[container](CLEAN[field]) for field in ARRAYS})


@pytest.mark.filterwarnings("ignore:A column-vector y")
@names_that_read("X", "y")
def test_sparse_x_and_a_column_shaped_y(name):
    assert_unchanged(name, X=sparse.csr_matrix(CLEAN["X"]), y=CLEAN["y"][:, None])


RELABELLINGS = {
    "positive first": relabelled("good", "bad"),
    "bool": relabelled(False, True),
    "signs": relabelled(-1, 1),
    "categorical": relabelled("no", "yes", lambda v: pd.Series(pd.Categorical(v, ["yes", "no"]))),
    "nullable": relabelled(2, 1, lambda v: pd.Series(v, dtype="Int64")),
}


@pytest.mark.parametrize("labels", RELABELLINGS)
@names_that_read(*LABELS)
@pytest.mark.slow
def test_relabelling_changes_nothing(name, labels):
    assert_unchanged(name, **RELABELLINGS[labels])


@names_that_read(*ARRAYS)
def test_number_types_change_nothing(name):
    types = dict.fromkeys([*SCORES, "folds_a", "folds_b", "table"], np.float32)
    types |= dict.fromkeys([*LABELS, "weight", "groups"], np.uint8) | {"counts": np.int8}
    assert_unchanged(name, **{field: CLEAN[field].astype(kind) for field, kind in types.items()})


@pytest.mark.parametrize(
    ("name", "field"),
    [(name, f) for name in CALLS for f in ARRAYS if f in on_clean_data(name)[1] and f != "X"],
)
def test_a_gap_is_an_error(name, field):
    for gap in (np.nan, None):
        values = CLEAN[field].astype(object)
        values.flat[1] = gap
        with pytest.raises(ValueError, match=r"missing|must be an integer"):
            run(name, **{field: values})


@pytest.mark.parametrize(
    ("name", "field"),
    [
        (name, field)
        for name in CALLS
        for field in ROWS
        if field in on_clean_data(name)[1] and len(on_clean_data(name)[1] & set(ROWS)) > 1
    ],
)
def test_unequal_lengths_are_an_error(name, field):
    with pytest.raises(ValueError, match=r"differ in length|inconsistent numbers"):
        run(name, **{field: CLEAN[field][:-1]})


@pytest.mark.parametrize("classes", [(1, 2), ("bad", "good")])
@names_that_read("positive")
def test_the_positive_class_is_not_guessed(name, classes):
    changes = relabelled(*classes) | {"positive": None}
    if name in TAKE_THE_GREATER_LABEL:
        assert_unchanged(name, **changes)
    else:
        with pytest.raises(ValueError, match="pos_label"):
            run(name, **changes)


@names_that_read("weight")
def test_weights_are_repeats(name):
    with pytest.raises(ValueError, match="negative"):
        run(name, weight=CLEAN["weight"] - 2)
    if name == "evaluate":  # repeated rows would be split differently
        assert_unchanged(name, weight=CLEAN["weight"] * 3)
        return
    weight = CLEAN["weight"] - 1
    repeated = {field: np.repeat(CLEAN[field], weight, axis=0) for field in ROWS}
    expected = numbers(run(name, **repeated | {"weight": None}))
    assert numbers(run(name, weight=weight)) == close(expected)


@names_that_read(*SCORES)
def test_one_class_is_undefined(name):
    only = {"y": np.zeros(N, dtype=int)}
    if name == "pointwise_loss":
        assert run(name, **only) == close(-np.log(1 - CLEAN["score_a"]))
    elif name == "net_benefit_score":
        assert run(name, **only) == close(
            -np.average(CLEAN["score_a"] >= 0.5, None, CLEAN["weight"])
        )
    elif name == "precision_at_top_score":
        assert run(name, **only) == 0
    elif name == "cost_curve_area" or name.endswith("_score"):
        with pytest.warns(UndefinedMetricWarning):
            assert np.isnan(run(name, **only))
    else:
        with pytest.raises(ValueError, match=r"one class|0 positive"):
            run(name, **only)


@names_that_read(*(second for _, second in PAIRS))
def test_no_difference_is_never_significant(name):
    result = run(name, **{second: CLEAN[first] for first, second in PAIRS})
    expected = {"statistic": 0, "pvalue": 1, "winner": None, "equivalent": 1}
    shown = {key: getattr(result, key) for key in expected if hasattr(result, key)}
    assert shown
    assert shown.items() <= expected.items()


@names_that_read(*(second for _, second in PAIRS))
def test_order_does_not_matter(name):
    swap = {one: CLEAN[other] for pair in PAIRS for one, other in (pair, pair[::-1])}
    before, after = run(name), run(name, **swap)
    if hasattr(before, "pvalue"):
        assert after.pvalue == close(before.pvalue)
        assert getattr(after, "estimate", 0) == close(-getattr(before, "estimate", 0))
    elif hasattr(before, "a_better"):
        assert numbers(after) == close(numbers(before)[::-1])
    else:
        assert after.winner == {"a": "b", "b": "a", None: None}[before.winner]


@pytest.mark.parametrize(
    "name", [name for name in CALLS if "name" in on_clean_data(name)[1] and "Display" not in name]
)
def test_names_stay_text(name):
    result = run(name, name="<b>a_b & $c$ | 模型")
    if name == "evaluate":
        assert "<b>a_b & $c$ | 模型" in result
        return
    assert "&lt;b&gt;a_b &amp; $c$ | 模型" in result._repr_html_()
    assert r"&lt;b&gt;a\_b &amp; \$c\$ \| 模型" in result.to_markdown()
    assert r"\textless{}b\textgreater{}a\_b \& \$c\$ \textbar{} 模型" in result.to_latex()
