"""Scores against the training size."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._validation import Seed
from ..analysis import learning_gain
from ..metrics import Scoring
from . import _canvas as canvas
from ._base import Display
from ._canvas import Styles, literal, one_each, unless_single

_MOST_TICKS = 9


@dataclass(kw_only=True, eq=False, repr=False)
class LearningDisplay(Display):
    """Each model's score against the number of training rows, with a band.

    A curve that still rises at its right end says that more data would help. Build one with
    :meth:`from_estimator`, or from the table of :func:`learning_gain`.

    Parameters
    ----------
    table : Table
        From :func:`learning_gain`.
    name : str, optional
        The metric's name, for the axis.

    Attributes
    ----------
    ax_, figure_ : matplotlib Axes and Figure
        Where it was drawn.
    line_ : Line2D or list of Line2D
        The curves.
    band_ : list of Artist or None
        The bands, if drawn.
    chance_level_ : None
        This display has none.

    See Also
    --------
    learning_gain : Whether a step up is a real gain, which overlapping bands do not tell.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from sklearn_evalkit import LearningDisplay
    >>> X, y = load_iris(return_X_y=True)
    >>> disp = LearningDisplay.from_estimator(GaussianNB(), X, y, "accuracy", cv=5)
    >>> [row.train_size for row in disp.table]
    [15, 30, 60, 120]
    """

    table: Sequence[Any]
    name: str | None = None

    def plot(
        self,
        ax: Any = None,
        *,
        name: str | None = None,
        curve_kwargs: Styles = None,
        despine: bool = False,
        plot_band: bool | None = None,
    ) -> Self:
        """Draw the curves.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        name : str, optional
            The metric's name, for the axis.
        curve_kwargs : dict or list of dict, optional
            Passed to matplotlib's ``plot``, for all the models or for each.
        despine : bool, default=False
            Whether to remove the top and right spines.
        plot_band : bool, optional
            Whether to shade the intervals; by default for up to three curves.

        Returns
        -------
        LearningDisplay
            This display.
        """
        models = list(dict.fromkeys(row.model for row in self.table))
        styles = one_each(curve_kwargs, len(models), "curve_kwargs")
        if plot_band is None:
            plot_band = len(models) <= canvas.MOST_BANDS
        ax, bands = self._open(ax), []
        for position, (model, style) in enumerate(zip(models, styles, strict=True)):
            own = [
                (r.train_size, r.estimate, r.low, r.high) for r in self.table if r.model == model
            ]
            size, estimate, low, high = np.array(own, dtype=np.float64).T  # None becomes NaN
            look = canvas.model_style(position) if len(models) > 1 else {"marker": "o"}
            look = canvas.restyled(look | {"label": canvas.legend_label(model)}, style)
            self.line_ += ax.plot(size, estimate, **look)
            if plot_band and np.isfinite(low).any():
                shade = {"color": self.line_[-1].get_color(), "alpha": 0.15, "linewidth": 0}
                bands.append(ax.fill_between(size, low, high, **shade))
        self.line_, self.band_ = unless_single(self.line_), bands or None
        ticks = _spaced(sorted({row.train_size for row in self.table}))
        ax.set(
            xscale="log", xlabel="Training rows", ylabel=literal(name or self.name or "Score", 44)
        )
        ax.set_xticks(ticks, [f"{size:,}" for size in ticks])
        ax.set_xticks([], minor=True)
        return self._finish(despine, inside="best")

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        y: ArrayLike,
        scoring: Any,
        *,
        train_sizes: ArrayLike = (0.125, 0.25, 0.5, 1.0),
        cv: Any = None,
        groups: ArrayLike | None = None,
        time: ArrayLike | None = None,
        pos_label: Any = None,
        n_jobs: int | None = None,
        memory: Any = None,
        random_state: Seed = None,
        confidence_level: float = 0.95,
        trust_frozen: bool = False,
        average: str = "auto",
        ax: Any = None,
        **plot_options: Any,
    ) -> Self:
        """Fit at each training size, and draw the result of :func:`learning_gain`.

        Parameters
        ----------
        estimator : estimator, or a dict of them by name
            As ``estimators`` in :func:`learning_gain`.
        X : array-like of shape (n_samples, ...)
            Anything that the estimator takes.
        y : array-like of shape (n_samples,)
            The target.
        scoring : str or scorer
            The metric, such as ``"roc_auc"``.
        train_sizes : array-like, default=(0.125, 0.25, 0.5, 1.0)
            Shares of each split's training rows, or whole numbers of rows.
        cv : int, splitter or iterable of splits, optional
            By default 30 hold-outs of a third, by group if there are ``groups``; with ``time``,
            splits forward in time.
        groups : array-like of shape (n_samples,), optional
            Rows that belong together, such as a patient's visits. Intervals allow for them.
        time : array-like of shape (n_samples,), optional
            Each row's date or number. Rows of one time are one period.
        pos_label : label, optional
            The positive class of two. Needed unless the labels are 0/1, -1/1 or bool.
        n_jobs : int, optional
            How many fits run at a time.
        memory : path or joblib.Memory, optional
            Where to keep each fit's predictions, to resume a run. The splits and models must be
            seeded.
        random_state : int, RandomState or None, default=None
            Seeds the default splits, or a splitter that has no seed.
        confidence_level : float, default=0.95
            The intended coverage of each interval.
        trust_frozen : bool, default=False
            Your word that the parts of a model that stay fitted never saw these rows. Without it
            such a model gets no intervals.
        average : {"auto", "splits", "rows"}, default="auto"
            Take the mean over the splits, or score all their predictions together. "auto" does the
            second where the test sets are unequal or small.
        ax : matplotlib Axes, optional
            Where to draw. By default a new figure is made.
        **plot_options
            Further arguments of :meth:`plot`.

        Returns
        -------
        LearningDisplay
            The display.
        """
        canvas.require_matplotlib()  # before the fits, not after
        table = learning_gain(
            estimator,
            X,
            y,
            scoring,
            train_sizes=train_sizes,
            cv=cv,
            groups=groups,
            pos_label=pos_label,
            n_jobs=n_jobs,
            memory=memory,
            random_state=random_state,
            confidence_level=confidence_level,
            trust_frozen=trust_frozen,
            time=time,
            average=average,
        )
        return cls(table=table, name=Scoring.of(scoring).name).plot(ax, **plot_options)


def _spaced(sizes: list[int]) -> list[int]:
    """From the largest down, the sizes whose labels do not touch on a log axis."""
    least_step, ticks = (sizes[-1] / sizes[0]) ** (1 / _MOST_TICKS), [sizes[-1]]
    for size in sizes[-2::-1]:
        if ticks[-1] / size >= least_step:
            ticks.append(size)
    return ticks[::-1]
