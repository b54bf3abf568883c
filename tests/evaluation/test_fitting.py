"""Long runs: in parallel, on a cluster, and resumed from a store."""

import os
import subprocess
import sys
import tracemalloc

import joblib
import numpy as np
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import sklearn_evalkit as ek
from tests.evaluation.models import Logged, fits_in
from tests.helpers import HERE, binary, multiclass, regression, two_models

X, y = binary()
TASKS = [(two_models(), X, y), (two_models(), *multiclass()), (LinearRegression(), *regression())]


def frame_of(*task, **options):
    return ek.evaluate(*task, **{"cv": 6} | options).to_frame()


def check_matches_serial(tmp_path, **options):
    with joblib.parallel_config(backend="sequential"):
        serial = [frame_of(*task) for task in TASKS]
    for task, expected in zip(TASKS, serial, strict=True):
        assert frame_of(*task, **options).equals(expected)
    frame_of(Logged(tmp_path / "log"), X.tolist(), y, **options)
    assert str(os.getpid()) not in (tmp_path / "log").read_text().split()


def test_two_jobs(tmp_path):
    check_matches_serial(tmp_path, n_jobs=2)


@pytest.mark.slow
def test_dask_cluster(tmp_path):
    from distributed import Client, LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        LocalCluster(n_workers=2, **local) as cluster,
        Client(cluster),
        joblib.parallel_config(backend="dask"),
    ):
        check_matches_serial(tmp_path)
        serial, spread = (
            ek.RaceSearchCV(GaussianNB(), {"var_smoothing": [0, 1, 99]}, cv=5, n_jobs=n).fit(
                *binary()
            )
            for n in (1, -1)
        )
    assert (spread.best_score_, spread.n_fits_) == (serial.best_score_, serial.n_fits_)


@pytest.mark.parametrize("backend", ["threading", "multiprocessing"])
def test_other_backends(backend):
    with joblib.parallel_config(backend=backend):
        found = frame_of(*TASKS[0], n_jobs=2)
    assert found.equals(frame_of(*TASKS[0]))


@pytest.mark.slow
def test_a_killed_run_resumes(tmp_path):
    log = str(tmp_path / "log")
    code = (
        "import sys, sklearn_evalkit as ek; from tests.evaluation.models import Logged;"
        "from tests.helpers import binary;"
        "ek.evaluate(Logged(sys.argv[1]), *binary(), cv=6, memory=sys.argv[2])"
    )
    command = [sys.executable, "-c", code, log, str(tmp_path)]
    killed = subprocess.run(command, env=os.environ | {"DIE_AT": "4"}, cwd=HERE.parent, check=False)
    assert (killed.returncode, fits_in(log)) == (-9, 4)
    resumed = frame_of(Logged(log), X, y, memory=tmp_path)
    assert fits_in(log) == 4 + 1 + 2  # one stored fit is done again, as a check
    assert resumed.equals(frame_of({"Logged": GaussianNB()}, X, y))
    frame_of({"renamed": Logged(log), "new": Logged(log, 0.1)}, X, y, memory=tmp_path, n_jobs=2)
    assert fits_in(log) == 7 + 1 + 6


def transformed(function):
    return make_pipeline(FunctionTransformer(function), GaussianNB())


def first_columns(count):
    return transformed(lambda X: X[:, :count])


def redefined(smoothing):
    scope = {"GaussianNB": GaussianNB, "__name__": "__main__"}
    exec(
        "class Mine(GaussianNB):\n    def fit(self, X, y):\n"
        f"        self.var_smoothing = {smoothing}\n        return super().fit(X, y)",
        scope,
    )
    return scope["Mine"]()


@pytest.mark.filterwarnings("ignore:The model .m.")
def test_no_change_gets_a_stale_answer(tmp_path):
    models = [
        GaussianNB(),
        GaussianNB(var_smoothing=1),
        transformed(lambda X: X + 1),
        transformed(lambda X: X**2),
        first_columns(1),
        first_columns(2),
        redefined(1),
        redefined(2),
        FrozenEstimator(GaussianNB().fit(X[:30], y[:30])),
        FrozenEstimator(GaussianNB().fit(X[30:], y[30:])),
    ]
    changes = [
        {"X": X[::-1]},
        {"y": 1 - y},
        {"cv": KFold(2, shuffle=True, random_state=0)},
        {"params": {"sample_weight": 1 + y}},
        {"params": {"sample_weight": 2 - y}},
        {"include_train": True},
    ]
    for change in [{"estimators": {"m": model}} for model in models] + changes:
        run = {"estimators": {"m": GaussianNB()}, "X": X, "y": y, "cv": KFold(2)} | change
        assert frame_of(**run, memory=tmp_path).equals(frame_of(**run))


@pytest.mark.parametrize(
    "cv", [None, KFold(shuffle=True), ek.Bootstrap(random_state=np.random.RandomState(0))]
)
def test_memory_needs_seeded_splits(tmp_path, cv):
    with pytest.raises(ValueError, match="random_state"):
        ek.evaluate(GaussianNB(), X, y, cv=cv, memory=tmp_path)


@pytest.mark.parametrize("mode", ["r", "c"])
def test_a_memory_map_travels_by_its_name(mode, tmp_path):
    np.save(tmp_path / "X.npy", np.zeros((2000, 2000)))
    mapped, splits = np.load(tmp_path / "X.npy", mode), [(range(9), range(9, 12))] * 2
    tracemalloc.start()
    with joblib.parallel_config(backend="multiprocessing"):
        ek.evaluate(DummyRegressor(), mapped, np.arange(2000.0), cv=splits, n_jobs=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < mapped.nbytes / 2
