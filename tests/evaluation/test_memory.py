"""A stored fit is never stale, and is reused where it can be."""

import functools
import importlib
import sys
import warnings
from types import ModuleType

import joblib
import numpy as np
import pytest
import sklearn
from scipy import stats
from sklearn import model_selection as ms
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import sklearn_evalkit as ek
from sklearn_evalkit.evaluation.fitting._fingerprint import fingerprint
from tests.evaluation.models import Logged, fits_in
from tests.helpers import binary, run_python

X, y = binary(60)
FOLDS = list(ms.KFold(4).split(X))


def frame_of(model, cv=FOLDS, **options):
    return ek.evaluate({"m": model}, X, y, cv=cv, **options).to_frame()


@pytest.fixture
def fits(monkeypatch):
    """Counts the fits of GaussianNB, which stays an installed class."""
    calls, fit = [], GaussianNB.fit
    monkeypatch.setattr(GaussianNB, "fit", lambda *given: calls.append(1) or fit(*given))
    return calls


MODEL = """
import functools, os, pathlib, types
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.metaestimators import available_if
import project.features
{before}
class Base(GaussianNB):
    def fit(self, X, y):
        self.var_smoothing = {value}
        return super().fit(X, y)
class Mine(Base):
    {member}
model = {model}
"""
#: In each, the edit is to the number EDITED.
EDITS = {
    "a base class": {"value": "EDITED"},
    "lru_cache": {"before": "@functools.lru_cache\ndef get(): return EDITED", "value": "get()"},
    "cached_property": {
        "member": "@functools.cached_property\n    def own(self): return EDITED",
        "value": "self.own",
    },
    "available_if": {
        "member": "@available_if(lambda self: True)\n    def own(self): return EDITED",
        "value": "self.own()",
    },
    "a helper in a package": {"value": "project.features.make()"},
    "an import in a function": {
        "before": "def get():\n    from project.features import make\n    return make()",
        "value": "get()",
    },
    "a global that is appended to": {
        "before": "log = [EDITED]",
        "value": "log.append(0) or log[0]",
    },
    "a settings object": {"before": "own = types.SimpleNamespace(v=EDITED)", "value": "own.v"},
    "an upgraded package": {"before": "import installed", "value": "installed.f()"},
    "a data file": {"value": "float(pathlib.Path(__file__).with_name('data').read_text())"},
    "the environment": {"value": "float(os.environ['SMOOTHING'])"},
    "a function as a parameter": {
        "before": "def power(X): return X ** project.features.make()",
        "model": "make_pipeline(FunctionTransformer(power), GaussianNB())",
    },
    "a lambda as a parameter": {
        "before": "class Same(tuple):\n    get = staticmethod(project.features.make)",
        "model": "make_pipeline(FunctionTransformer(lambda X: X ** Same.get()), GaussianNB())",
    },
}


@pytest.fixture
def edit(tmp_path, monkeypatch):
    """Writes the user's project with a number in it, and imports its model afresh."""
    monkeypatch.syspath_prepend(home := tmp_path / "my-packages")
    home.mkdir()
    tmp_path = home
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "project").mkdir()

    def forget():
        for name in ("project", "project.features", "project.model"):
            sys.modules.pop(name, None)

    def write(parts, number):
        parts = {"before": "", "value": "1", "member": "pass", "model": "Mine()"} | parts
        source = MODEL.format(**parts).replace("EDITED", str(number))
        (tmp_path / "project/model.py").write_text(source)
        (tmp_path / "project/features.py").write_text(f"def make(): return {number}")
        (tmp_path / "project/data").write_text(str(number))
        monkeypatch.setenv("SMOOTHING", str(number))
        package = ModuleType("installed")
        vars(package).update(__file__="site-packages/x.py", __version__=number, f=lambda: number)
        monkeypatch.setitem(sys.modules, "installed", package)
        forget()
        importlib.invalidate_caches()
        return importlib.import_module("project.model").model

    yield write
    forget()


@pytest.mark.filterwarnings("ignore:The model 'm' no longer")
@pytest.mark.parametrize("parts", EDITS.values(), ids=EDITS)
def test_an_edit_gives_the_fresh_result(parts, edit, fits, tmp_path):
    old = frame_of(edit(parts, 1), memory=tmp_path / "store")
    new = frame_of(edit(parts, 2), memory=tmp_path / "store")
    assert not new.equals(old)
    assert new.equals(frame_of(edit(parts, 2)))
    fits.clear()
    with warnings.catch_warnings(action="error"):
        assert frame_of(edit(parts, 2), memory=tmp_path / "store").equals(new)
    assert len(fits) == 1


def test_refitting_is_said(edit, tmp_path):
    frame_of(edit(EDITS["a data file"], 1), memory=tmp_path / "store")
    with pytest.warns(UserWarning, match="'m' no longer predicts.*fitted again") as caught:
        frame_of(edit(EDITS["a data file"], 2), memory=tmp_path / "store")
    assert caught[0].filename == __file__


@pytest.mark.filterwarnings("ignore:The model 'm' no longer")
@pytest.mark.parametrize(
    ("before", "between"), [(FOLDS, FOLDS[:1]), (FOLDS[2:], FOLDS[:2]), (FOLDS[:3], FOLDS[3:])]
)
def test_fits_of_two_versions_never_mix(before, between, edit, tmp_path):
    """As when the run after an edit is killed, or takes other splits."""
    parts, store = EDITS["the environment"], tmp_path / "store"
    frame_of(edit(parts, 1), before, memory=store)
    frame_of(edit(parts, 2), between, memory=store)
    assert frame_of(edit(parts, 2), memory=store).equals(frame_of(edit(parts, 2)))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.FitFailedWarning")
def test_a_run_with_no_stored_fit_to_check_trusts_none(edit, tmp_path):
    parts = {"value": "project.features.make() + 0 / (len(X) - 5)"}
    fails, options = (range(5), [9]), {"error_score": np.nan, "memory": tmp_path / "store"}
    frame_of(edit(parts, 1), [fails, FOLDS[1]], **options)
    frame_of(edit(parts, 2), [fails, FOLDS[0]], **options)
    resumed = frame_of(edit(parts, 2), [fails, *FOLDS], **options)
    assert resumed.equals(frame_of(edit(parts, 2), [fails, *FOLDS], error_score=np.nan))


SETTINGS = {}


class Rule(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_, self.cut_ = np.unique(y), SETTINGS["cut"]()
        return self

    def predict(self, X):
        return (X[:, 0] > self.cut_).astype(int)


def test_an_edit_that_the_first_test_row_does_not_show(tmp_path, monkeypatch):
    monkeypatch.setitem(SETTINGS, "cut", lambda: X[0, 0] + 0.01)
    frame_of(Rule(), ms.LeaveOneOut(), memory=tmp_path)
    SETTINGS["cut"] = lambda: X[:, 0].max()
    with pytest.warns(UserWarning, match="no longer"):
        assert not frame_of(Rule(), ms.LeaveOneOut(), memory=tmp_path)["predict"].any()


def test_an_edit_that_breaks_the_model(tmp_path, monkeypatch):
    monkeypatch.setitem(SETTINGS, "cut", lambda: 0)
    frame_of(Rule(), memory=tmp_path)
    SETTINGS["cut"] = lambda: 1 / 0
    with pytest.raises(ValueError, match="ZeroDivisionError"):
        frame_of(Rule(), memory=tmp_path)
    with pytest.raises(ValueError, match="Every fit"):
        frame_of(Rule(), memory=tmp_path, error_score=np.nan)


def test_an_unseeded_model_is_not_reused(tmp_path, monkeypatch):
    cuts = np.linspace(-1, 1, 8)
    monkeypatch.setitem(SETTINGS, "cut", iter(cuts).__next__)
    frame_of(Rule(), memory=tmp_path)
    with pytest.warns(UserWarning, match="fitted again.*random_state"):
        second = frame_of(Rule(), memory=tmp_path)
    assert second["predict"].tolist() == (X[:, 0] > cuts[4:].repeat(15)).tolist()


@pytest.mark.parametrize(
    "parts",
    [
        {"value": "1 if len(X) == 45 else EDITED"},
        {"before": "LATER = EDITED", "value": "1 if len(X) == 45 else LATER"},
        {
            "member": "def own(self, X, later=EDITED): return 1 if len(X) == 45 else later",
            "value": "self.own(X)",
        },
        {
            "member": "own = (lambda c: lambda self, X: 1 if len(X) == 45 else c)(EDITED)",
            "value": "self.own(X)",
        },
    ],
    ids=["code", "global", "default", "closure"],
)
def test_an_edit_in_the_model_s_class_that_the_first_fit_does_not_show(parts, edit, tmp_path):
    cv = [FOLDS[0], (range(30), range(30, 60))]
    old = frame_of(edit(parts, 1), cv, memory=tmp_path / "store")
    new = frame_of(edit(parts, 2), cv, memory=tmp_path / "store")
    assert new.equals(frame_of(edit(parts, 2), cv))
    assert not new.equals(old)


@pytest.mark.filterwarnings("ignore:The model 'm' no longer")
def test_a_file_that_an_installed_estimator_reads(tmp_path):
    files = [tmp_path / f"{row}.txt" for row in range(len(y))]
    for file, label in zip(files, y, strict=True):
        file.write_text("good" if label else "bad")
    model = make_pipeline(CountVectorizer(input="filename"), LogisticRegression())
    run = functools.partial(ek.evaluate, {"m": model}, files, y, cv=ms.TimeSeriesSplit(3))
    assert run(memory=tmp_path / "store").scores("accuracy")["m"].tolist() == [1, 1, 1]
    files[-1].write_text("bad" if y[-1] else "good")  # a row that the first split never meets
    assert run(memory=tmp_path / "store").scores("accuracy")["m"].tolist() == [1, 1, 14 / 15]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("damage", ["zeros", "one bit", "cut off"])
def test_a_damaged_entry_is_fitted_again(damage, tmp_path, fits):
    expected = frame_of(GaussianNB(), memory=tmp_path)
    for file in tmp_path.rglob("_parcel/*/output.pkl"):
        held = bytearray(file.read_bytes())
        middle = len(held) // 2
        held[middle : None if damage == "cut off" else middle + 64] = {
            "zeros": bytes(64),
            "one bit": bytes([held[middle] ^ 1]) + held[middle + 1 : middle + 64],
            "cut off": b"",
        }[damage]
        file.write_bytes(held)
    for n_fits in (4, 1):
        fits.clear()
        assert frame_of(GaussianNB(), memory=tmp_path).equals(expected)
        assert len(fits) == n_fits


class Flaky(GaussianNB):
    def predict_proba(self, X):
        if SETTINGS["fails"](X):
            raise SETTINGS["error"]
        return super().predict_proba(X)


@pytest.mark.filterwarnings("ignore:The model 'm' no longer")
@pytest.mark.parametrize("error", [MemoryError, TimeoutError])
@pytest.mark.parametrize("row", [0, 20])
def test_a_passing_fault_is_not_kept(error, row, tmp_path, monkeypatch):
    monkeypatch.setitem(SETTINGS, "error", error)
    monkeypatch.setitem(SETTINGS, "fails", lambda rows: len(rows) == 15 and X[row, 0] in rows)
    assert "predict_proba_1" not in frame_of(Flaky(), memory=tmp_path)
    SETTINGS["fails"] = lambda rows: False
    assert frame_of(Flaky(), memory=tmp_path).equals(frame_of(GaussianNB()))


def test_a_lasting_fault_costs_no_fit(tmp_path, monkeypatch, fits):
    monkeypatch.setitem(SETTINGS, "error", NotImplementedError)
    monkeypatch.setitem(SETTINGS, "fails", lambda rows: True)
    for _ in range(2):
        frame_of(Flaky(), memory=tmp_path)
    assert len(fits) == 4 + 1


@pytest.mark.parametrize("as_memory", [str, functools.partial(joblib.Memory, verbose=0)])
def test_a_relative_folder_is_the_caller_s_in_old_workers_too(as_memory, tmp_path, monkeypatch):
    frame_of(GaussianNB(), n_jobs=2)
    monkeypatch.chdir(tmp_path)
    frame_of(GaussianNB(), n_jobs=2, memory=as_memory("fits"))
    assert len([*tmp_path.rglob("_parcel/*/output.pkl")]) == 3


def test_a_mask_is_part_of_the_data(tmp_path):
    masked = [np.ma.masked_greater(X, limit) for limit in (1, 2)]
    assert len({*map(fingerprint, masked), fingerprint(X)}) == 3
    assert ek.evaluate(DummyClassifier(), masked[0], y, cv=2, memory=tmp_path).names


def test_models_that_differ_only_in_what_they_read(tmp_path, fits):
    def on(columns):
        return make_pipeline(FunctionTransformer(lambda X: X[:, columns]), GaussianNB())

    models = {"a": on([0]), "b": on([1, 2])}
    expected = ek.evaluate(models, X, y, cv=FOLDS).to_frame()
    for n_fits in (8, 2):
        fits.clear()
        assert ek.evaluate(models, X, y, cv=FOLDS, memory=tmp_path).to_frame().equals(expected)
        assert len(fits) == n_fits


@pytest.mark.parametrize(
    "values", [stats.loguniform(1e-3, 1), stats.randint(1, 9), stats.rv_discrete(values=([1], [1]))]
)
def test_a_search_resumes_with_one_fit(values, tmp_path, fits, monkeypatch):
    search = ms.RandomizedSearchCV(
        GaussianNB(), {"var_smoothing": values}, n_iter=1, cv=2, random_state=0
    )
    model = make_pipeline(FunctionTransformer(np.tanh), search)
    first = ek.evaluate(model, X, y, cv=2, memory=tmp_path)
    fits.clear()
    values.rvs()  # moves NumPy's global generator on
    again = ek.evaluate(model, X, y, cv=2, memory=tmp_path)
    assert len(fits) == 3  # two inner folds and the refit
    assert again.best_params == first.best_params
    assert again.fit_times["Pipeline"][1] == first.fit_times["Pipeline"][1]
    monkeypatch.setattr(sklearn, "__version__", "99.0")
    ek.evaluate(model, X, y, cv=2, memory=tmp_path)
    assert len(fits) == 3 + 6


def test_distributions_are_told_apart():
    kinds = [stats.uniform(1, 2), stats.uniform(1, 3), stats.loguniform(1, 2)]
    kinds += [stats.rv_discrete(values=([value], [1])) for value in (1, 2)]
    assert len({fingerprint(each) for each in kinds}) == 5


@pytest.mark.slow
def test_sets_have_one_key_in_every_process(tmp_path, monkeypatch):
    (tmp_path / "own.py").write_text("def f(x): return x in {'a', 'b', 'c', 'd'}")
    code = (
        "import sys; sys.path.append(sys.argv[1]); import own;"
        "from sklearn_evalkit.evaluation.fitting._fingerprint import fingerprint;"
        "print(fingerprint(own.f, set('abcdef'), frozenset('abcdef')))"
    )
    keys = set()
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        keys.add(run_python(code, tmp_path))
    assert len(keys) == 1


def test_a_memory_without_a_place(tmp_path):
    for n_fits in (4, 8):
        frame_of(Logged(tmp_path / "log"), memory=joblib.Memory(None))
        assert fits_in(tmp_path / "log") == n_fits
