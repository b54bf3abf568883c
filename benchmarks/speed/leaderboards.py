"""The leaderboard, against the model confidence set and against bare scores."""

import numpy as np
from arch.bootstrap import MCS

import sklearn_evalkit as ek

from . import peers
from .peers import Race


def _labelled(n_models, n_rows):
    rng, y = np.random.default_rng(0), np.arange(n_rows) % 2
    labels = y ^ (rng.random((n_models, n_rows)) < np.linspace(0.1, 0.2, n_models)[:, None])
    return y, labels, {str(number): {"predict": each} for number, each in enumerate(labels)}


def leaderboards():
    y, labels, said = _labelled(20, 10_000)

    def confidence_set():
        found = MCS(1.0 * (labels != y).T, size=0.05, block_size=1, bootstrap="circular", seed=0)
        found.compute()
        return found.included

    def agree(board, included):
        assert len({int(row.model) for row in board if row.could_be_best} ^ {*included}) <= 2

    yield Race(
        "leaderboard, 20 models, 10k rows",
        "arch's model confidence set",
        lambda: ek.leaderboard(ek.Evaluation.from_test_set(y, said), "accuracy"),
        confidence_set,
        agree,
        2,  # its peer gives no intervals
    )
    y, labels, said = _labelled(100, 10_000)
    splits = list(ek.RepeatedStratifiedHoldOut(random_state=0).split(y, y))
    by_split = {name: {"predict": [labels[int(name), j] for _, j in splits]} for name in said}
    for design, ev in (
        ("one test set", ek.Evaluation.from_test_set(y, said)),
        ("30 hold-outs", ek.Evaluation.from_predictions(y, splits, by_split)),
    ):
        yield Race(
            f"leaderboard by F1, 100 models, 10k rows, {design}",
            "their summarize",
            lambda ev=ev: ek.leaderboard(ev, "f1"),
            lambda ev=ev: ek.summarize(ev, "f1"),
            None,
            1 / 5,
        )


def run():
    return peers.run((leaderboards,))
