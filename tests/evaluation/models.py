"""Estimators that report on how they are used. Workers import them from here."""

import os
import signal
from pathlib import Path

from sklearn.naive_bayes import GaussianNB


class Logged(GaussianNB):
    """Adds a line to the file ``log`` for each fit, and dies at ``DIE_AT`` lines if that is set."""

    def __init__(self, log=None, var_smoothing=1e-9):
        super().__init__(var_smoothing=var_smoothing)
        self.log = log

    def fit(self, X, y, sample_weight=None):
        if str(fits_in(self.log)) == os.environ.get("DIE_AT"):
            os.kill(os.getpid(), signal.SIGKILL)
        with Path(self.log).open("a") as file:
            print(os.getpid(), file=file)
        return super().fit(X, y, sample_weight)


def fits_in(log):
    return len(Path(log).read_text().split()) if Path(log).exists() else 0


class Fussy(GaussianNB):
    """Fails unless the value ``needs`` is among the training rows' first feature."""

    def __init__(self, needs=None):
        super().__init__()
        self.needs = needs

    def fit(self, X, y):
        if self.needs not in X[:, 0]:
            raise RuntimeError("my row is missing")
        return super().fit(X, y)
