"""Clocks and scales."""

import gc
import os
import platform
import re
import time
import tracemalloc
from importlib.metadata import version
from pathlib import Path

import joblib

PACKAGES = (
    "numpy",
    "scipy",
    "scikit-learn",
    "joblib",
    "pauc",
    "rapidstats",
    "mlxtend",
    "fairlearn",
    "dcurves",
    "model-diagnostics",
)
# As in timeit, a quick call is repeated, so that it is not timed on what its rival left in cache.
SECONDS_A_TURN = 0.1


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best_times(*works, rounds=5, enough_seconds=5):
    """Each work's least time. They take turns, so that a busy moment slows all alike."""
    times = [[] for _ in works]
    for _ in range(rounds):
        for work, taken in zip(works, times, strict=True):
            gc.collect()
            until = min(sum(taken) + SECONDS_A_TURN, enough_seconds)
            while sum(taken) < until:
                taken.append(seconds(work))
    return [min(taken) for taken in times]


def peak_bytes(work):
    """The most that ``work`` holds at once, NumPy's arrays included, and what it returns."""
    gc.collect()
    tracemalloc.start()
    try:
        result = work()
        return tracemalloc.get_traced_memory()[1], result
    finally:
        tracemalloc.stop()


def machine():
    about = Path("/proc/cpuinfo")
    text = about.read_text() if about.exists() else ""
    name = re.search(r"model name\s*: (.*)", text)
    vectors = [flag for flag in ("avx2", "avx512f") if flag in text.split()]
    facts = {
        "Processor": ", ".join([name[1] if name else platform.processor(), *vectors]),
        "Cores": joblib.cpu_count(),
        "Python": platform.python_version(),
        "Packages": ", ".join(f"{package} {version(package)}" for package in PACKAGES),
    }
    if disabled := os.environ.get("NPY_DISABLE_CPU_FEATURES"):
        facts["NPY_DISABLE_CPU_FEATURES"] = disabled
    return [{"Measured on": key, "Value": value} for key, value in facts.items()]
