"""Slow work shows a sign of life, and quick work is silent."""

import sys
import threading
import time

import pytest

from sklearn_evalkit import _progress, score_interval


def test_a_long_step_shows_a_clock(monkeypatch, capsys):
    monkeypatch.setattr(_progress, "SECONDS_BEFORE_PROGRESS", 0)
    shown, n_threads = "", threading.active_count()
    with _progress.with_clock("outer"), _progress.with_clock("inner"):
        for _ in range(600):
            shown += capsys.readouterr().err
            if " s" in shown:
                break
            time.sleep(0.05)
    assert "outer: " in shown
    assert "inner" not in shown
    assert threading.active_count() <= n_threads + 1  # tqdm keeps one of its own


@pytest.mark.parametrize("platform", [sys.platform, "emscripten"])
def test_quick_work_is_silent_and_errors_pass(platform, monkeypatch, capsys):
    monkeypatch.setattr(sys, "platform", platform)
    with pytest.raises(KeyError), _progress.with_clock("quick"):
        raise KeyError
    assert not capsys.readouterr().err


def test_a_slow_bootstrap_shows_a_bar(monkeypatch, capsys):
    monkeypatch.setattr(_progress, "SECONDS_BEFORE_PROGRESS", 0)
    score_interval([0, 1] * 9, range(18), scoring="average_precision", method="bootstrap")
    assert "resampling" in capsys.readouterr().err
