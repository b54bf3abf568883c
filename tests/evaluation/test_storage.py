import dataclasses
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
        ({"header": json.dumps(header | {"version": 99})}, "newer.*Upgrade"),
    ):
        np.savez(path, **arrays | change)
        with pytest.raises(ValueError, match=message):
            Evaluation.load(path)


def test_any_flipped_bit_is_our_error_or_harmless(tmp_path):
    path, given = tmp_path / "ev.npz", {"m": {"predict": [1.5, 2]}}
    Evaluation.from_test_set([1, 3], given, sample_weight=[1, 3]).save(path)
    whole = path.read_bytes()
    # All of the directory's first entry and its end, and the rest more thinly.
    directory = whole.index(b"PK\x01\x02")
    places = [*range(directory, directory + 46), *range(-22, 0), *range(0, len(whole), 29)]
    for place in places:
        for bit in (1, 64):
            damaged = bytearray(whole)
            damaged[place] ^= bit
            path.write_bytes(damaged)
            try:
                outcome = Evaluation.load(path).scores("neg_mean_absolute_error")["m"].tolist()
            except ValueError as error:
                outcome = "is damaged" in str(error)
            assert outcome in (True, [-3.5 / 4])


def test_a_damaged_shape_does_not_shorten_a_long_array(tmp_path):
    path, y = tmp_path / "ev.npz", np.arange(9000.0)
    Evaluation.from_test_set(y, {"m": {"predict": y}}).save(path)
    path.write_bytes(path.read_bytes().replace(b"(9000,)", b"(1000,)", 1))
    with pytest.raises(ValueError, match="checksum"):
        Evaluation.load(path)


def test_a_failed_save_names_the_user_s_path(ev, tmp_path):
    (tmp_path / "folder").mkdir()
    for path, kind in (("absent/ev.npz", FileNotFoundError), ("folder", IsADirectoryError)):
        with pytest.raises(kind) as caught:
            ev.save(tmp_path / path)
        assert caught.value.filename == str(tmp_path / path)
        assert ".tmp" not in str(caught.value)
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_saving_again_keeps_the_mode_and_a_link(ev, tmp_path, mode):
    path, link = tmp_path / "ev.npz", tmp_path / "link"
    ev.save(path)
    path.chmod(mode)
    link.symlink_to(path)
    ev.select("bayes").save(link)
    assert (path.stat().st_mode & 0o777, link.is_symlink()) == (mode, True)
    assert Evaluation.load(path).names == ["bayes"]


def test_the_design_is_stored_and_not_read_again(ev, tmp_path):
    design = dataclasses.replace(ev.design, kind="other")
    Evaluation(dataclasses.replace(ev._record, design=design)).save(tmp_path / "ev.npz")
    assert Evaluation.load(tmp_path / "ev.npz").design == design


def test_every_field_of_a_model_is_stored(ev, tmp_path):
    facts = {
        "n_runs": 4,
        "frozen": True,
        "refitted": True,
        "decision": "a rule",
        "best_params": ({"a": (1, [2.5, None]), "b": {0: np.inf}}, None, {}, {"dict": "x"}),
        "faults": {"decision_function": "A reason."},
        "mixed_scores": True,
        "samples": (1, 3),
        "inner_leak": "groups",
    }
    model = dataclasses.replace(ev._record.models["bayes"], **facts)
    assert vars(model).keys() - facts.keys() == {"responses", "failed", "fit_times"}
    changed = Evaluation(dataclasses.replace(ev._record, models={"m": model}))
    ev.merge(changed).select("m").save(tmp_path / "ev.npz")
    loaded = Evaluation.load(tmp_path / "ev.npz")._record.models["m"]
    assert {name: getattr(loaded, name) for name in facts} == facts
    assert np.array_equal(loaded.fit_times, model.fit_times)
