"""A racing search, split by split."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from .._validation import Array
from ..model_selection import RaceSearchCV, deciding_metric, split_scores
from ._base import Display
from ._canvas import Style, ink, key_line, literal, restyled, tune_ticks
from ._edges import View


@dataclass(kw_only=True, eq=False, repr=False)
class RaceDisplay(Display):
    """Each candidate's running score in a race, and where it left.

    Parameters
    ----------
    scores : ndarray of shape (n_candidates, n_splits)
        In the order of the race, with NaN after a candidate has left.
    names : list of str
        One for each candidate.
    chosen : int
        The position of the candidate that the search picked.
    name : str, optional
        The metric's name, for the axis.

    Attributes
    ----------
    ax_, figure_ : matplotlib Axes and Figure
        Where it was drawn.
    line_ : list of Line2D
        One for each candidate.

    See Also
    --------
    RaceSearchCV : The search.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.svm import SVC
    >>> from sklearn_evalkit import RaceDisplay, RaceSearchCV
    >>> search = RaceSearchCV(SVC(), {"C": [0.05, 0.1, 0.3, 1, 10]}, random_state=0)
    >>> len(RaceDisplay.from_search(search.fit(*load_iris(return_X_y=True))).line_)
    5
    """

    scores: Array
    names: Sequence[str]
    chosen: int
    name: str | None = None

    def plot(
        self,
        ax: Any = None,
        *,
        name: str | None = None,
        curve_kwargs: Style | None = None,
        despine: bool = False,
    ) -> Self:
        """Draw the race.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        name : str, optional
            The metric's name, for the axis.
        curve_kwargs : dict, optional
            Passed to matplotlib's ``plot`` for every candidate.
        despine : bool, default=False
            Whether to remove the top and right spines.

        Returns
        -------
        RaceDisplay
            This display.
        """
        ax = self._open(ax)
        n_run = np.arange(1, self.scores.shape[1] + 1)
        running = np.cumsum(self.scores, axis=1) / n_run
        lengths = np.isfinite(running).sum(axis=1)
        looks: dict[str, Style] = {
            f"Picked: {self.names[self.chosen]}": {"color": "C0", "linewidth": 2.4, "zorder": 4},
            "Finished": {"color": ink(0.8), "linewidth": 1.1, "zorder": 3},
            "Left the race": {"color": ink(0.4), "linewidth": 0.7, "marker": "x", "markersize": 5},
        }
        kinds = np.where(lengths == len(n_run), 1, 2)
        kinds[self.chosen] = 0
        view = View.of(running, keep=running[kinds < 2])
        labels = list(looks)
        for means, length, kind in zip(running, lengths, kinds, strict=True):
            look = {**looks[labels[kind]], "markevery": [length - 1] if length else []}
            self.line_ += ax.plot(n_run[:length], means[:length], **restyled(look, curve_kwargs))
        left = np.flatnonzero(lengths)
        marks = view.show(ax, "y", running[left, lengths[left] - 1], lengths[left], ink(0.4))
        tune_ticks(ax.xaxis, integer=True)
        ax.set_xlabel("Splits run")
        ax.set_ylabel(literal(f"Mean {name or self.name or 'score'} so far", 40))
        keys = [
            key_line(literal(labels[kind], 60), restyled(looks[labels[kind]], curve_kwargs))
            for kind in np.unique(kinds)
        ]
        return self._finish(despine, keys + marks)

    @classmethod
    def from_search(cls, search: RaceSearchCV, *, ax: Any = None, **plot_options: Any) -> Self:
        """Draw the race that a search ran.

        Parameters
        ----------
        search : RaceSearchCV
            It must be fitted.
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        **plot_options
            Further arguments of :meth:`plot`.

        Returns
        -------
        RaceDisplay
            The display.
        """
        if not hasattr(search, "split_order_"):
            raise TypeError("search must be a fitted RaceSearchCV. Only a race has one to draw.")
        metric, results = deciding_metric(search), search.cv_results_
        metric = metric if search.multimetric_ else "score"
        display = cls(
            scores=split_scores(results, metric)[:, search.split_order_],
            names=[", ".join(f"{k}={v}" for k, v in each.items()) for each in results["params"]],
            chosen=int(search.best_index_),
            name=search.scoring if isinstance(search.scoring, str) else metric,
        )
        return display.plot(ax, **plot_options)
