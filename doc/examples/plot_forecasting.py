"""
Forecasting: which model for next week's sales?
===============================================

Twenty simulated shops sell more at weekends, and share slow swings of demand. Each week we forecast
the next seven days, from what was known a week before each of them.
"""

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline

from sklearn_evalkit import RollingOrigin, ScoreDisplay, compare, evaluate, summarize

rng = np.random.default_rng(0)
day, shop = np.divmod(np.arange(364 * 20), 20)
swing = lfilter([3], [1, -0.95], rng.normal(size=364))
sales = rng.uniform(60, 140, 20)[shop] * (1 + 0.3 * (day % 7 > 4)) + swing[day]
frame = pd.DataFrame({"shop": shop, "sales": sales + rng.normal(0, 8, len(day))})
frame["date"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D")
for lag in (7, 14, 21):
    frame[f"{lag} days ago"] = frame.groupby("shop")["sales"].shift(lag)
frame = frame.dropna()

last_week = make_column_transformer(("passthrough", ["7 days ago"]))
models = {
    "last week": make_pipeline(last_week, LinearRegression()),
    "three weeks": LinearRegression(),
    "boosting": HistGradientBoostingRegressor(max_iter=40, random_state=0),
}

# %%
# Test forward in time
# --------------------
# The columns that are named here are no features. The last 24 weeks are tested one at a time.

weekly = RollingOrigin(24, horizon=7)
ev = evaluate(models, frame, "sales", time="date", groups="shop", cv=weekly)
print(summarize(ev, ["neg_root_mean_squared_error", "r2"]))

# %%
# Is the difference real?
# -----------------------
# There are 3,360 forecasts, but only 168 days, and neighbouring days share their swing. The test
# allows for both.

table = compare(ev, "neg_mean_absolute_error")
print(table)

# %%
# How far ahead?
# --------------
# Each origin is a Sunday, so the last two steps are the weekend, when sales are highest.

_ = ScoreDisplay.from_evaluation(ev, "neg_mean_absolute_error", by="horizon")

# %%
# The decision
# ------------

for row in table:
    print(f"{row.model_a} against {row.model_b}: {row.winner or 'the data cannot tell'}")
