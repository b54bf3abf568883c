from datetime import date, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import TimeSeriesSplit

from sklearn_evalkit import RollingOrigin, evaluate, summarize

DAY = np.random.default_rng(0).permutation(np.arange(41).repeat(3))
DATES = np.datetime64("2024-03-10") + DAY


def days_of(cv, time=DAY):
    return [
        [np.unique(DAY[rows]).tolist() for rows in split] for split in cv.split(DAY, None, time)
    ]


@pytest.mark.parametrize(("horizon", "gap", "window"), [(3, 0, None), (1, 2, None), (4, 1, 10)])
def test_periods_are_split_as_time_series_split_splits_rows(horizon, gap, window):
    theirs = TimeSeriesSplit(5, test_size=horizon, gap=gap, max_train_size=window).split(range(41))
    ours = RollingOrigin(5, horizon=horizon, gap=gap, window=window)
    assert days_of(ours) == [[side.tolist() for side in split] for split in theirs]
    for split in ours.split(DAY, None, DAY):
        assert all(len(rows) == 3 * len(set(DAY[rows])) for rows in split)


def test_the_blocks_share_out_the_later_half():
    tests = [test for _, test in days_of(RollingOrigin(3))]
    assert sum(tests, []) == list(range(21, 41))  # noqa: RUF017
    assert sorted(map(len, tests)) == [6, 7, 7]


@pytest.mark.parametrize(
    "time",
    [
        DATES,
        DATES.astype("M8[ns]"),
        DATES.astype(str).tolist(),
        [date(2024, 3, 10) + timedelta(int(day)) for day in DAY],
        pd.Series(DATES, index=np.arange(len(DAY))[::-1]),
        pd.DatetimeIndex(DATES).tz_localize("Europe/Berlin"),
        pd.Series(DATES).dt.to_period("D"),
        pd.to_timedelta(DAY, "D"),
        pl.Series(DATES),
        pl.Series(DATES).cast(pl.Datetime).dt.replace_time_zone("Asia/Shanghai"),
        DAY / 7,
    ],
)
def test_dates_as_any_library_holds_them(time):
    assert days_of(RollingOrigin(), time) == days_of(RollingOrigin())


@pytest.mark.parametrize(
    ("cv", "time", "message"),
    [
        (RollingOrigin(), None, "each row's time.*groups"),
        (RollingOrigin(), DAY // 4, "no period.*11 distinct"),
        (RollingOrigin(5, horizon=8, gap=1), DAY, "no period to train"),
        (RollingOrigin(gap=21), DAY, "no period to train"),
        (RollingOrigin(window=0), DAY, "window must be"),
        (RollingOrigin(), np.where(DAY, DATES, np.datetime64("NaT")), "missing"),
        (RollingOrigin(), ["Monday"] * len(DAY), "dates or numbers"),
        (RollingOrigin(), DAY > 3, "dates or numbers"),
    ],
)
def test_refuses(cv, time, message):
    with pytest.raises((TypeError, ValueError), match=message):
        cv.split(DAY, None, time)


def test_a_shorter_step_makes_the_blocks_overlap():
    day = np.arange(20)
    pairs = RollingOrigin(3, horizon=4, step=2, gap=1).split(day, groups=day)
    assert [(train[-1], test.tolist()) for train, test in pairs] == [
        (10, [12, 13, 14, 15]),
        (12, [14, 15, 16, 17]),
        (14, [16, 17, 18, 19]),
    ]


@pytest.mark.parametrize(
    "days", [timedelta, lambda n: pd.Timedelta(n, "D"), lambda n: np.timedelta64(n, "D")]
)
@pytest.mark.parametrize("zone", [None, "Asia/Tokyo"])
def test_timedeltas_follow_the_calendar_past_missing_days(days, zone):
    date = pd.Series(pd.bdate_range("2024-01-01", "2024-03-29", tz=zone)).sample(
        frac=1, random_state=0
    )
    cv = RollingOrigin(3, horizon=days(7), gap=days(2), window=days(28), step=days(14))
    ends = date.max() - pd.to_timedelta([28, 14, 0], "D")
    ev = evaluate(
        DummyRegressor(), np.zeros((len(date), 1)), np.arange(len(date)), time=date, cv=cv
    )
    for pairs in (cv.split(date, groups=date), ev.splits):
        for (train, test), end in zip(pairs, ends, strict=True):
            age = (end - date).dt.days
            assert sorted(test) == np.flatnonzero(age.between(0, 6)).tolist()
            assert sorted(train) == np.flatnonzero(age.between(9, 36)).tolist()


@pytest.mark.parametrize(("options", "time"), [({"gap": 1}, DATES), ({}, DAY)])
def test_timedeltas_do_not_mix_with_counts(options, time):
    with pytest.raises(TypeError, match="must be dates, and each of"):
        RollingOrigin(2, horizon=timedelta(2), **options).split(time, groups=time)


def test_a_note_names_the_columns_that_the_models_did_not_see():
    frame = pd.DataFrame({"day": DAY, "x": DAY % 3, "y": DAY % 5})
    notes = summarize(evaluate(DummyRegressor(), frame, "y", time="day")).notes
    assert [each.text[-4:] for each in notes if each.kind == "taken_out"] == ["day."]
