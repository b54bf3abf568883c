"""Today's code against the first release's, on the questions that were slow in it."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

RELEASE, LEAST_SPEED_UP = "a94d7b7", 4
ROOT = Path(__file__).parents[2]

# Run in each tree in turn, where it imports that tree's package.
_TIMING = """
import json, timeit
import matplotlib.pyplot, numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB
import sklearn_evalkit as ek

rng = np.random.default_rng(0)
y = 1 * (rng.random(100_000) < 0.3)
X = rng.standard_normal((len(y), 5)) + y[:, None] / 2
models = {"lda": LinearDiscriminantAnalysis(), "bayes": GaussianNB()}
ev = ek.evaluate(models, X, y, cv=ek.Bootstrap(30, random_state=0), progress=False)
works = {
    "select_best by AUC": lambda: ek.select_best(ev, "roc_auc", random_state=0),
    "CostCurve.from_evaluation": lambda: ek.CostCurve.from_evaluation(ev),
    "compare_costs": lambda: ek.compare_costs(ev),
}
times = {name: min(timeit.repeat(work, number=1, repeat=2)) for name, work in works.items()}
print(json.dumps(times))
"""


def _seconds(tree):
    return json.loads(subprocess.check_output([sys.executable, "-c", _TIMING], cwd=tree))


def run():
    with tempfile.TemporaryDirectory() as released:
        archive = subprocess.check_output(["git", "archive", RELEASE, "sklearn_evalkit"], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=released, check=True)
        before, today = _seconds(released), _seconds(ROOT)
    for name, seconds in today.items():
        speed_up = before[name] / seconds
        row = {
            "Question": name,
            "First release (s)": f"{before[name]:.2f}",
            "Today (s)": f"{seconds:.2f}",
        }
        yield (
            row | {"Ratio": f"{speed_up:.1f}x faster", "Must": f"{LEAST_SPEED_UP}x"},
            speed_up >= LEAST_SPEED_UP,
        )
