import json
import pickle

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut

import sklearn_evalkit as ek
from sklearn_evalkit import Evaluation
from tests.helpers import binary, named, regression, two_models

X, y = binary(48)


@pytest.fixture(scope="module")
def ev():
    rows = {"groups": np.arange(48) // 2, "sample_weight": 1 + y, "pos_label": "bad"}
    cv = ek.GroupBootstrap(4, random_state=0)
    return ek.evaluate(two_models(), X, named(y), cv=cv, include_train=True, **rows)


def test_round_trip(ev, tmp_path):
    ev.save(tmp_path / "no suffix")
    for again in (Evaluation.load(tmp_path / "no suffix"), pickle.loads(pickle.dumps(ev))):
        assert (again.design, repr(again)) == (ev.design, repr(ev))
        for question in (ek.summarize, ek.point632):
            assert question(again, ["f1", "roc_auc"]) == question(ev, ["f1", "roc_auc"])
    assert [path.name for path in tmp_path.iterdir()] == ["no suffix"]


def test_round_trip_of_a_regression(tmp_path):
    ev = ek.evaluate(LinearRegression(), *regression(30), cv=LeaveOneOut())
    ev.save(tmp_path / "ev.npz")
    assert ek.summarize(Evaluation.load(tmp_path / "ev.npz"), "r2") == ek.summarize(ev, "r2")


def test_an_interrupted_save_leaves_the_old_file(ev, tmp_path, monkeypatch):
    def interrupt(file, **arrays):
        file.write(b"PK half")
        raise KeyboardInterrupt

    ev.save(tmp_path / "ev.npz")
    monkeypatch.setattr(np, "savez", interrupt)
    with pytest.raises(KeyboardInterrupt):
        ev.save(tmp_path / "ev.npz")
    assert Evaluation.load(tmp_path / "ev.npz").names == ev.names
    assert len(list(tmp_path.iterdir())) == 1


def test_bad_files(ev, tmp_path):
    path = tmp_path / "ev.npz"
    ev.save(path)
    whole = path.read_bytes()
    with np.load(path) as archive:
        arrays = dict(archive)
    header = json.loads(arrays["header"].item())
    for content in (b"", whole[:-200], whole[:900] + b"?" * 9 + whole[909:], pickle.dumps(ev)):
        path.write_bytes(content)
        with pytest.raises(ValueError, match="not a saved Evaluation"):
            Evaluation.load(path)
    for change, message in (
        ({"y": arrays["y"].astype(object)}, "allow_pickle"),
        ({"model0.test.predict": np.zeros(3)}, "do not match"),
        ({"header": json.dumps(header | {"format": "other"})}, "its format is 'other'"),
        ({"header": json.dumps(header | {"version": 2})}, "newer.*Upgrade"),
    ):
        np.savez(path, **arrays | change)
        with pytest.raises(ValueError, match=message):
            Evaluation.load(path)
