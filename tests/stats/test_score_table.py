"""Score tables as people hold them."""

from io import StringIO

import numpy as np
import pandas as pd
import polars as pl
import pytest

import sklearn_evalkit as ek

pytestmark = pytest.mark.filterwarnings("ignore:The difference is the same", "ignore:With . data")

CSV = "dataset,svm,tree\niris,0.96,0.94\nwine,0.98,0.91\nglass,0.66,0.69\nsonar,0.83,0.72\n"
WIDE = pd.read_csv(StringIO(CSV))
CLEAN = WIDE.set_index("dataset")
LONG = WIDE.melt("dataset", var_name="model", value_name="accuracy")
CODES = pd.DataFrame({"d": [0, 1, 2, 3] * 2, "m": [0] * 4 + [1] * 4, "acc": LONG["accuracy"]})
TABLES = {
    "names": (WIDE, "column 'dataset' .*index_col=0"),
    "polars": (pl.read_csv(StringIO(CSV)), "column 'dataset' .*drop"),
    "rows of a csv reader": (WIDE.to_numpy().tolist(), "column 0 .*drop"),
    "saved index": (pd.read_csv(StringIO(pd.DataFrame(CLEAN.values).to_csv())), "'Unnamed: 0'"),
    "long": (LONG, "columns 'dataset', 'model' .*pivot"),
    "long, in codes": (CODES, "columns 'd', 'm' .*pivot"),
    "long, indexed": (LONG.assign(f1=0.3).set_index(["dataset", "model"]), r"unstack\('model'\)"),
    "folds": (CLEAN.assign(Fold=[1.0, 2, 1, 2]), "column 'Fold' .*groupby"),
    "one seed": ((100 * CLEAN).assign(random_seed=42), "column 'random_seed'"),
    "sizes": (CLEAN.assign(n=[150, 178, 214, 208]), "column 'n' .*type float"),
    "numbered array": (np.column_stack([[1, 2, 3, 4], CLEAN]), "column 0"),
    "transposed": (CLEAN.T.rename_axis("Algorithm"), r"table\.T"),
    "average": (pd.concat([CLEAN, CLEAN.mean().to_frame("Average").T]), "row 'Average'"),
    "plus or minus": (CLEAN.assign(knn="0.9 ± 0.1"), "column 'knn' .*'0.9 ± 0.1'"),
    "dash": (CLEAN.assign(knn=["0.9", "-", "0.8", "0.7"]), "column 'knn' .*'-'"),
    "gap": (CLEAN.assign(knn=[0.9, 0.8, None, 0.7]).convert_dtypes(), "'knn' has missing.*row 2"),
}


@pytest.mark.parametrize(
    "function",
    [ek.friedman_test, ek.posthoc_test, ek.rank_models, ek.CriticalDifferenceDisplay.from_results],
)
@pytest.mark.parametrize(("table", "message"), TABLES.values(), ids=TABLES)
def test_the_column_and_the_fix_are_named(function, table, message):
    with pytest.raises((ValueError, TypeError), match=message):
        function(table)


def test_ids_in_a_dict_of_scores():
    with pytest.raises(ValueError, match="column 'seed'"):
        ek.rank_models(CLEAN.assign(seed=7).to_dict("index"))


@pytest.mark.parametrize(
    "table",
    [
        pd.read_csv(StringIO(CSV), index_col=0),
        LONG.pivot_table(index="dataset", columns="model", values="accuracy"),
        pl.read_csv(StringIO(CSV)).drop("dataset"),
    ],
)
def test_the_fixes_work(table):
    ranks = {row.model: row.average_rank for row in ek.rank_models(table)}
    assert ranks == {"svm": 1.25, "tree": 1.75}


@pytest.mark.parametrize(
    ("table", "best"),
    [
        (CLEAN.assign(perfect=1), "perfect"),
        ((100 * CLEAN + 0.1).assign(rounded=[100, 99, 80, 90]), "rounded"),
        (CLEAN.assign(random_split=0.99), "random_split"),
        (pd.DataFrame({"a": [1, 2, 3], "b": [2.5, 3, 2], "c": [2.5, 1, 1]}), "b"),
    ],
)
def test_models_with_whole_scores_or_odd_names_are_ranked(table, best):
    assert ek.rank_models(table)[0].model == best


SCORES = pd.DataFrame({"A": [0.9, 0.7, 0.5], "B": [0.8, 0.6, 0.55]}, ["iris", "wine", "pima"])
BY_FOLD = pd.concat({0: SCORES, 1: SCORES}, names=["fold", "data"])


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (BY_FOLD, "a row for each 'fold'.*groupby"),
        (pd.concat({0: SCORES, 1: SCORES}), "each 'fold or seed'"),
        (BY_FOLD.droplevel("fold"), "'iris' has 2 rows"),
        (SCORES.rename({"pima": "Overall"}), "'Overall' sums up"),
        (SCORES.rename({"pima": "All"}).to_dict("index"), "'All' sums up"),
        (SCORES.assign(Mean=SCORES.mean(axis=1).round(2)), "'Mean' sums up"),
        (SCORES.assign(A_std=0.01), "'A_std' sums up"),
        (SCORES.assign(day=pd.Timestamp("2020-01-01")), "'day' holds names or ids"),
    ],
)
def test_folds_and_summaries_are_neither_data_sets_nor_models(table, message):
    with pytest.raises(ValueError, match=message):
        ek.rank_models(table)


def test_a_model_may_be_called_mean_or_std():
    assert len(ek.rank_models(SCORES.assign(mean=0.3, svm_std=0.6))) == 4
