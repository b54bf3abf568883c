from datetime import date, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.model_selection import TimeSeriesSplit

from sklearn_evalkit import RollingOrigin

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
        (RollingOrigin(), DAY // 4, "at least 20 periods.*11 distinct"),
        (RollingOrigin(5, horizon=8, gap=1), DAY, "at least 42 periods"),
        (RollingOrigin(gap=21), DAY, "at least 43 periods"),
        (RollingOrigin(window=0), DAY, "window must be"),
        (RollingOrigin(), np.where(DAY, DATES, np.datetime64("NaT")), "missing"),
        (RollingOrigin(), ["Monday"] * len(DAY), "dates or numbers"),
        (RollingOrigin(), DAY > 3, "dates or numbers"),
    ],
)
def test_refuses(cv, time, message):
    with pytest.raises((TypeError, ValueError), match=message):
        cv.split(DAY, None, time)
