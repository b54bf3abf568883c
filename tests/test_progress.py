"""Slow work shows one bar, which leaves nothing behind and can never end a run."""

import io
import threading
from contextlib import redirect_stderr

import pytest
from sklearn.naive_bayes import GaussianNB

from sklearn_evalkit import _progress, evaluate, score_interval
from tests.evaluation.models import Fussy
from tests.helpers import Terminal, binary

X, y = binary()


@pytest.fixture(autouse=True)
def _all_work_is_slow(monkeypatch):
    monkeypatch.setattr(_progress, "SECONDS_BEFORE_PROGRESS", 0)
    monkeypatch.setattr(_progress, "_SECONDS_BETWEEN_FRAMES", 0)
    monkeypatch.delenv("TQDM_DISABLE", raising=False)


def fit(**options):
    return evaluate(GaussianNB(), X, y, cv=3, **options)


def resample():
    score_interval([0, 1] * 9, range(18), scoring="average_precision", method="bootstrap")


def written(work, stream):
    with redirect_stderr(stream):
        work()
    return stream.getvalue()


def left_on_screen(text):
    line = ""
    for frame in text.split("\r"):
        line = frame + line[len(frame) :]
    return line.strip(" ")


@pytest.mark.parametrize(("work", "words"), [(fit, "3/3"), (resample, "resampling")])
def test_a_terminal_sees_a_bar_and_keeps_nothing(work, words):
    threads = threading.enumerate()
    text = written(work, Terminal())
    assert words in text
    assert left_on_screen(text) == ""
    assert set(threading.enumerate()) <= set(threads)


def test_a_failure_wipes_the_bar_and_frees_it():
    model = Fussy(needs=X[60, 0])
    with redirect_stderr(terminal := Terminal()), pytest.raises(ValueError, match="split 1"):
        evaluate(model, X, y, cv=[(range(50, 99), [0]), (range(50), [99])])
    assert "1/2" in terminal.getvalue()
    assert left_on_screen(terminal.getvalue()) == ""
    assert "3/3" in written(fit, Terminal())


def test_loops_within_a_loop_add_no_bar():
    def nested():
        for _ in _progress.with_progress(range(2), 2, "outer"):
            list(_progress.with_progress(range(2), 2, "inner"))

    text = written(nested, Terminal())
    assert ("outer" in text, "inner" in text) == (True, False)


def test_who_sees_none(monkeypatch):
    assert not written(fit, io.StringIO())
    assert "3/3" in written(lambda: fit(progress=True), io.StringIO())
    assert not written(lambda: fit(progress=False), Terminal())
    monkeypatch.setenv("TQDM_DISABLE", "1")
    assert not written(lambda: fit(progress=True), Terminal()) + written(resample, Terminal())
    monkeypatch.delenv("TQDM_DISABLE")
    monkeypatch.setattr(_progress, "SECONDS_BEFORE_PROGRESS", 60)
    assert not written(fit, Terminal())


def test_a_missing_or_closed_stream_ends_no_run():
    closed = Terminal()
    closed.close()
    for stream in (None, closed):
        with redirect_stderr(stream):
            assert len(fit(progress=True).scores("accuracy")["GaussianNB"]) == 3
            resample()
