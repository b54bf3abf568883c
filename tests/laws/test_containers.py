"""Containers change nothing: each kind of column, in each container, through each argument."""

import io
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.metrics import cohen_kappa_score, make_scorer

import sklearn_evalkit as ek

RNG = np.random.default_rng(0)
N, GRADES = 240, ["low", "mid", "high"]
#: Each row's rank among the column's values. The errors grow with it.
FEW, MANY = RNG.permutation(N) % 3, RNG.permutation(N) % 24
Y, NOISE = RNG.normal(size=(2, N))
NIGHT = datetime(2024, 10, 26, 22, tzinfo=UTC)  # four hours on, the clocks go back
BERLIN = ZoneInfo("Europe/Berlin")

#: By kind: each row's rank, what the column holds, and the values of the ranks.
KINDS = {
    "text": (FEW, "categories", ["east", "north", "west"]),
    "flags": (FEW % 2, "categories", [False, True]),
    "categorical": (FEW, "categories", pd.Categorical(["east", "north", "west"])),
    "ordered": (FEW, "ordered", pd.Categorical(GRADES, GRADES, ordered=True)),
    "integers": (MANY, "scale", [3 * each for each in range(24)]),
    "floats": (MANY, "scale", [each / 8 for each in range(24)]),
    "dates": (MANY, "scale", [datetime(2024, 1, 1 + day) for day in range(24)]),
    "zoned": (
        MANY,
        "scale",
        [(NIGHT + timedelta(minutes=15 * i)).astimezone(BERLIN) for i in range(24)],
    ),
    "durations": (MANY, "scale", [timedelta(hours=each) for each in range(24)]),
    "periods": (MANY, "scale", pd.period_range("2023-01", periods=24, freq="M")),
}


def through_parquet(series):
    file = io.BytesIO()
    series.to_frame("c").to_parquet(file)
    return pd.read_parquet(file, dtype_backend="pyarrow")["c"]


def in_polars(series):
    if not isinstance(series.dtype, pd.CategoricalDtype):
        return pl.from_pandas(series)
    dtype = pl.Enum(list(series.cat.categories)) if series.cat.ordered else pl.Categorical
    return pl.Series(series.tolist(), dtype=dtype)


CONTAINERS = {
    "list": lambda s: [v.to_pydatetime() if isinstance(v, pd.Timestamp) else v for v in s],
    "NumPy": lambda s: s.to_numpy(),
    "pandas": lambda s: s.set_axis(RNG.permutation(N)),
    "nullable": lambda s: s.convert_dtypes(),
    "Arrow-backed": through_parquet,
    "Index": pd.Index,
    "one-column frame": lambda s: s.to_frame("c"),
    "polars": in_polars,
    "pyarrow": pa.array,
    "pyarrow in chunks": lambda s: pa.chunked_array([pa.array(s[:100]), pa.array(s[100:])]),
}
#: What a container cannot hold.
LACKS = {
    "ordered": ("list", "NumPy"),
    "periods": ("Arrow-backed", "polars", "pyarrow", "pyarrow in chunks"),
}


def of_errors(ranks, **about_rows):
    said = Y + NOISE * (1 + 3 * (ranks == ranks.max()) + 3 * (ranks >= 18))
    return ek.Evaluation.from_test_set(Y, {"m": {"predict": said}}, **about_rows)


def numbers(ev, **options):
    rows = ek.summarize(ev, "neg_mean_absolute_error", **options)
    return [v for row in rows for v in (getattr(row, "n", N), row.estimate, row.low, row.high)]


def as_csv(ev):
    text = ev.to_frame().to_csv(index=False)
    return ek.Evaluation.from_frame(pd.read_csv(io.StringIO(text)))


def as_X(column):
    if isinstance(column, pl.Series):
        return column.to_frame("c")
    if isinstance(column, pa.Array | pa.ChunkedArray):
        return pa.table({"c": column})
    return pd.DataFrame(column)


def kept(column):
    return {"c": column}


ARGUMENTS = {
    "by": lambda ranks, c: numbers(of_errors(ranks), by=c),
    "keep": lambda ranks, c: numbers(of_errors(ranks, keep=kept(c)), by="c"),
    "keep, in a CSV file": lambda ranks, c: numbers(as_csv(of_errors(ranks, keep=kept(c))), by="c"),
    "groups": lambda ranks, c: numbers(of_errors(ranks, groups=c)),
    "time": lambda ranks, c: numbers(of_errors(ranks, time=c)),
    "time, in a CSV file": lambda ranks, c: numbers(as_csv(of_errors(ranks, time=c))),
    "RollingOrigin": lambda _, c: next(ek.RollingOrigin(1).split(Y, groups=c))[1].tolist(),
    "ids": lambda ranks, c: len({*map(str, of_errors(ranks, ids=c).ids)}),
    "X": lambda ranks, c: [
        row for each in ek.weak_segments(of_errors(ranks), as_X(c)) for row in each.rows
    ],
}
IN_TIME = ("time", "time, in a CSV file", "RollingOrigin")


def column(kind):
    ranks, _, values = KINDS[kind]
    return pd.Series(values).iloc[ranks].reset_index(drop=True)


@pytest.mark.parametrize("argument", ARGUMENTS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_column_gives_the_answer_of_its_ranks(kind, argument):
    ranks, holds, _ = KINDS[kind]
    ask = ARGUMENTS[argument]
    held = {
        name: put(column(kind))
        for name, put in CONTAINERS.items()
        if name not in LACKS.get(kind, ())
    }
    expected = ask(ranks, ranks)
    assert expected
    for name, each in held.items():
        if holds == "categories" and argument in IN_TIME:
            with pytest.raises((TypeError, ValueError), match="dates or numbers"):
                ask(ranks, each)
        else:
            assert ask(ranks, each) == pytest.approx(expected), name


@pytest.mark.parametrize("container", [each for each in CONTAINERS if each not in LACKS["ordered"]])
def test_ordered_labels_keep_their_order(container):
    said = np.clip(FEW + np.rint(NOISE).astype(int), 0, 2)
    y = CONTAINERS[container](column("ordered"))
    ev = ek.Evaluation.from_test_set(y, {"m": {"predict": np.array(GRADES)[said]}})
    scorers = {
        "known": make_scorer(cohen_kappa_score, weights="quadratic"),
        "own": make_scorer(lambda a, b: cohen_kappa_score(a, b, weights="quadratic")),
        "by name": make_scorer(lambda a, b: np.mean(b[a == "high"] != "low")),
        "distance": "neg_mean_absolute_error",
    }
    kappa = cohen_kappa_score(FEW, said, weights="quadratic")
    expected = [kappa, kappa, np.mean(said[FEW == 2] > 0), -np.abs(FEW - said).mean()]
    assert [ev.scores(each)["m"][0] for each in scorers.values()] == pytest.approx(expected)


def test_months_as_text_and_a_multiindex():
    months, pairs = column("periods").astype(str), pd.MultiIndex.from_arrays([MANY // 4, MANY % 4])
    assert ARGUMENTS["time"](MANY, months) == ARGUMENTS["time"](MANY, MANY)
    assert ARGUMENTS["groups"](MANY, pairs) == ARGUMENTS["groups"](MANY, MANY)
