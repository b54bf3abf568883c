"""Evaluations whose reports could mislead, or be hard to read. Each returns a report."""

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from sklearn_evalkit import Evaluation, evaluate, report

N = 2000
_rng = np.random.default_rng(1)
SIGNAL, *NOISE = _rng.normal(size=(4, N))
LOG_ODDS = 1.5 * SIGNAL - 1.5
Y = 1 * (_rng.random(N) < expit(LOG_ODDS))
FIVE_TO_ONE = {(1, 0): 1000, (0, 1): 200}


def risks(y=Y, options=None, **log_odds):
    said = {name: {"predict_proba": expit(each)} for name, each in log_odds.items()}
    return Evaluation.from_test_set(y, said, **options or {})


def values(y, options=None, **predicted):
    said = {name: {"predict": each} for name, each in predicted.items()}
    return Evaluation.from_test_set(y, said, **options or {})


def sharp_but_dear(**options):
    ev = risks(sharp=LOG_ODDS - 3, honest=0.8 * (LOG_ODDS + NOISE[0]))
    return report(ev, cost_matrix=FIVE_TO_ONE, **options)


def own_rule_is_cheaper():
    models = {"balanced": LogisticRegression(class_weight="balanced"), "bayes": GaussianNB()}
    X, y = np.c_[SIGNAL + NOISE[0]], np.array(["good", "bad"])[Y]
    ev = evaluate(models, X, y, pos_label="bad", cv=5)
    return report(ev, cost_matrix={("bad", "good"): 900, ("good", "bad"): 300})


def dearer_than_refusing_all():
    return report(risks(a=LOG_ODDS - 3.5), cost_matrix={(1, 0): 2000, (0, 1): 100})


def women_are_missed():
    sex = np.where(NOISE[1] > 0, "female", "male")
    ev = risks(
        new=LOG_ODDS + 0.7 * (sex == "male") - 0.6 * (sex == "female"), old=SIGNAL + NOISE[0] - 1
    )
    return report(ev, ["roc_auc", "recall"], by={"sex": sex}, baseline="old")


def guesses():
    return report(risks(a=NOISE[0] - 1, b=NOISE[1] - 1))


def worse_than_the_mean():
    return report(values(SIGNAL, near=0.6 * NOISE[0], far=NOISE[1]))


def copies():
    return report(risks(a=LOG_ODDS, b=LOG_ODDS))


def swapped():
    return report(risks(flipped=-LOG_ODDS - 3))


def nobody_is_flagged():
    return report(risks(timid=LOG_ODDS - 20, bold=LOG_ODDS + 3), "accuracy")


def certain_and_wrong():
    models = {"full": DecisionTreeClassifier(random_state=0), "bayes": GaussianNB()}
    return report(evaluate(models, np.c_[SIGNAL, NOISE[0]], Y, cv=4))


def outliers(n_rows=6000):
    X = np.random.default_rng(0).normal(size=(n_rows, 2))
    price = 2e5 + 5e4 * X[:, 0] + 2e4 * X[:, 1]
    price[[5, 50, 500]] += 15e6
    models = {"linear": LinearRegression(), "ridge": Ridge(3000)}
    return report(evaluate(models, X[:, :1], price, cv=3))


def tiny_subgroup():
    area = np.char.add("area ", np.append(np.arange(N - 2) % 20, [99, 99]).astype(str))
    errors = 2e4 * NOISE[0] * np.where(area == "area 99", 3, 1)
    return report(values(2e5 + 5e4 * SIGNAL, m=2e5 + 5e4 * SIGNAL + errors), by=area)


def good_and_bad_sites():
    site = np.arange(N) // 50
    spread = np.select([site < 2, site >= 34], [3, 0.2], 1)
    ev = values(SIGNAL, m=SIGNAL + 0.3 * spread * NOISE[0])
    return report(ev, by={"site": np.char.add("s", site.astype(str))})


def long_class_names():
    names = np.array(
        [f"A request for a refund, of kind {i}, that needs a manager" for i in range(10)]
    )
    true, guess, luck = np.random.default_rng(0).integers(10, size=(3, N))
    said = {
        f"随机森林第{i}版使用全部特征以及经过网格搜索调整之后的超参数": {
            "predict": names[np.where(luck < 4 + i / 3, true, guess)]
        }
        for i in range(12)
    }
    return report(Evaluation.from_test_set(names[true], said))


def long_model_names():
    names = [
        "RandomForestRegressor(n_estimators=500, min_samples_leaf=10, max_features=0.3)",
        "TransformedTargetRegressor(Pipeline(SplineTransformer, ElasticNetCV))",
        "多层感知机加上特征标准化与早停策略并且在全部历史数据上重新训练的最终版本",
        "随机森林第二版使用全部特征以及经过网格搜索调整之后的超参数",
    ]
    said = {name: (5 - i / 2) * 1e4 * SIGNAL for i, name in enumerate(names)}
    region = np.where(NOISE[1] > 0, "Highlands and the Western Islands", "Lowlands")
    return report(values(5e4 * SIGNAL + 2e4 * NOISE[0], **said), by={"region": region})


TABLE = pd.DataFrame(
    {"job": np.where(NOISE[1] > 1, "=1+1", "clerk"), "age": np.arange(N) % 50 + 20}
)


def with_rows(**options):
    ids = [f"patient {i}" for i in range(N)]
    ev = risks(
        options={"ids": ids},
        **{"=1+1": np.where(NOISE[1] > 1, -LOG_ODDS - 3, LOG_ODDS), "b": SIGNAL + 2 * NOISE[0]},
    )
    return report(ev, X=TABLE, **{"rows": 5} | options)


def drifting():
    day = np.datetime64("2024-01-01") + np.arange(N) // 5
    errors = NOISE[0] * np.where(np.arange(N) < 1500, 0.3, 0.9)
    return report(values(SIGNAL, {"time": day}, m=SIGNAL + errors))


ALL = [
    *(sharp_but_dear, own_rule_is_cheaper, dearer_than_refusing_all, women_are_missed, guesses),
    *(worse_than_the_mean, copies, swapped, nobody_is_flagged, certain_and_wrong, outliers),
    *(tiny_subgroup, good_and_bad_sites, long_class_names, long_model_names, with_rows, drifting),
]
