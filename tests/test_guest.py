"""Other threads, and files that are there already, are left as they were."""

import os
import stat
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import matplotlib
import numpy as np
import pytest
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.metrics import make_scorer

import sklearn_evalkit as ek
from tests.helpers import run_python
from tests.reporting.pages import of_labels, of_values

EV = of_labels(40, m=[0, 1, 2])


def test_a_metric_s_warnings_are_held_back_in_its_own_thread_only():
    entered, leave = ({name: threading.Event() for name in "ab"} for _ in range(2))

    def score(name):
        def metric(y_true, y_pred):
            warnings.warn("of the metric", stacklevel=1)
            entered[name].set()
            assert leave[name].wait(60)
            return np.mean(y_true == y_pred)

        return EV.scores(make_scorer(metric))["m"][0]

    with (
        warnings.catch_warnings(record=True, action="always") as seen,
        ThreadPoolExecutor() as pool,
    ):
        before, scores = list(warnings.filters), {}
        for name in "ab":
            scores[name] = pool.submit(score, name)
            assert entered[name].wait(60)
        warnings.warn("meanwhile", stacklevel=1)
        warnings.filterwarnings("ignore", "added meanwhile")
        for name in "ab":  # the first to enter leaves first
            leave[name].set()
            assert scores[name].result() == 37 / 40
        warnings.warn("later", stacklevel=1)
        assert warnings.filters[1:] == before
    assert [str(each.message) for each in seen] == ["meanwhile", "later"]


def test_an_undefined_score_is_noticed_even_if_its_warning_was_shown_before():
    def metric(y_true, y_pred):
        warnings.warn("undefined", UndefinedMetricWarning, stacklevel=1)
        return 0.0

    with warnings.catch_warnings(record=True, action="default"):
        metric(None, None)
        assert "undefined on 1 of 1" in ek.summarize(EV, make_scorer(metric)).footer


def test_reports_in_threads_are_alike_and_set_nothing(monkeypatch):
    alone, settings = ek.report(EV).to_html(), []
    monkeypatch.setattr(
        type(matplotlib.rcParams), "__setitem__", lambda *set_: settings.append(set_)
    )
    with ThreadPoolExecutor(2) as pool:
        assert {page.to_html() for page in pool.map(ek.report, [EV] * 3)} == {alone}
    assert settings == []


@pytest.mark.slow
def test_a_report_needs_no_pyplot():
    code = (
        "import sys, sklearn_evalkit as ek; from tests.reporting.pages import of_values;"
        "page = ek.report(of_values(a=1, b=2)).to_html();"
        "print(page.count('<img'), 'matplotlib.pyplot' in sys.modules)"
    )
    assert run_python(code) == "2 False"


@pytest.fixture(params=["report", "evaluation"])
def savable(request):
    return ek.report(of_values(a=1)) if request.param == "report" else EV


def test_a_failed_save_leaves_the_earlier_file(savable, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "results").write_text("earlier")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match=r"No space.*results'$"):
        savable.save(path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize("what", ["ev", "ek.report(ev)"])
@pytest.mark.slow
def test_the_draft_of_a_killed_save_says_whose_it_is(what, tmp_path):
    code = (
        "import os, sys, sklearn_evalkit as ek; os.fsync = lambda _: os._exit(9);"
        "ev = ek.Evaluation.from_test_set([0.5, 1], {'m': {'predict': [0.2, 0.7]}});"
        f"{what}.save(sys.argv[1])"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "results"], check=False)
    (draft,) = tmp_path.iterdir()
    assert draft.match("results.*.unfinished")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="This system has no named pipes.")
def test_a_pipe_stays_a_pipe(tmp_path):
    page = ek.report(of_values(a=1))
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        read = pool.submit(pipe.read_bytes)
        page.save(pipe)
    assert read.result().decode() == page.to_html()
    assert stat.S_ISFIFO(pipe.stat().st_mode)
