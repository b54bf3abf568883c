"""An axis that shows the bulk of its values, and marks the others at its edge."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._canvas import ink, key_line

#: A value is left out if it lies this many times the bulk's range beyond the bulk.
_FAR = 1.5
_MARKERS = {"x": "<>", "y": "v^"}


class View(NamedTuple):
    low: float
    high: float

    @classmethod
    def of(cls, values: ArrayLike, keep: ArrayLike = (), tail: float = 0.25) -> "View":
        """The bulk is ``values`` less a ``tail`` at each end, with all of ``keep``."""
        kept = _finite(keep)
        every = np.append(_finite(values), kept)
        if not len(every):
            return cls(0, 1)
        bulk = np.append(np.quantile(every, [tail, 1 - tail]), kept)
        reach = _FAR * (np.ptp(bulk) or np.ptp(every))
        near = every[(every >= bulk.min() - reach) & (every <= bulk.max() + reach)]
        margin = 0.05 * (np.ptp(near) or abs(near[0]) or 1)
        return cls(float(near.min() - margin), float(near.max() + margin))

    def show(
        self, ax: Any, axis: str, values: ArrayLike, across: ArrayLike, color: Any
    ) -> list[Any]:
        """Set the limits, and mark the ``values`` beyond them. Returns a legend's entry, if any."""
        ax.set(**{f"{axis}lim": self})
        values, across = np.asarray(values, dtype=float), np.asarray(across)
        look = {"color": color, "linestyle": "none", "markersize": 5, "clip_on": False}
        keys = []
        for edge, is_beyond, marker in zip(
            self, (values < self.low, values > self.high), _MARKERS[axis], strict=True
        ):
            if is_beyond.any():
                points = np.full(is_beyond.sum(), edge), across[is_beyond]
                ax.plot(*(points if axis == "x" else points[::-1]), marker=marker, **look)
                keys = [key_line("Beyond the axis", look | {"marker": marker, "color": ink(0.7)})]
        return keys


def _finite(values: ArrayLike) -> Any:
    numbers = np.asarray(values, dtype=float).ravel()
    return numbers[np.isfinite(numbers)]
