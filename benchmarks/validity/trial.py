"""Try other constants in seconds, on the runs that ``--store FOLDER`` stored.

    python -m benchmarks.validity.trial FOLDER TEST_ROWS=1.5 FLAGS=1

A cell's runs are laid side by side, as the points of a curve are, and their limits made at once.
"""

import pickle
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from sklearn_evalkit.inference import Estimate, _constants
from sklearn_evalkit.inference.variance._resampled import variance_of_random_splits

from .runs import Answer, judged


def _side_by_side(values):
    """Named tuples are stacked field by field. What is the same in all runs stays as it is."""
    first = values[0]
    if isinstance(first, tuple) and hasattr(first, "_fields"):
        return type(first)(*(_side_by_side(each) for each in zip(*values, strict=True)))
    if isinstance(first, tuple) and first:
        return tuple(_side_by_side(each) for each in zip(*values, strict=True))
    if first is None or isinstance(first, bool | range | tuple):
        return first
    return np.stack(np.broadcast_arrays(*values), axis=-1)


def stacked(runs):
    """One Estimate of all the runs that have limits."""
    runs = [each for each in runs if each.parts is not None]
    margins, bounds = zip(*(each.parts for each in runs), strict=True)
    fields = {key: _side_by_side([vars(each)[key] for each in margins]) for key in vars(margins[0])}
    values = np.array([each.estimate for each in runs])
    return Estimate(values, margins=(replace(margins[0], **fields),), bounds=np.transpose(bounds))


def stored_cells(folder):
    """Each setting, what was asked of it, and its runs."""
    for file in sorted(folder.glob("*.pickle")):
        setting, answers = pickle.loads(file.read_bytes())
        for asked, runs in answers.items():
            if isinstance(runs[0], Answer) and any(each.parts for each in runs):
                yield setting, asked, stacked(runs)


def judged_again(result, variance_of=variance_of_random_splits):
    (margins,) = result.margins
    again = replace(result, margins=(replace(margins, variance=variance_of(margins.components)),))
    return judged(np.column_stack([result.value, *again.limits(0.95)]))


def main(folder, *changes):
    for name, value in (each.split("=") for each in changes):
        getattr(_constants, name)
        setattr(_constants, name, float(value))
    cells = [judged_again(result) for _, _, result in stored_cells(Path(folder))]
    for key in ("misses", "width", "power"):
        least, median, most = np.quantile([cell[key] for cell in cells], [0.01, 0.5, 0.99])
        print(f"{key}: median {median:.3f}, and from {least:.3f} to {most:.3f} in 98% of cells")


if __name__ == "__main__":
    main(*sys.argv[1:])
