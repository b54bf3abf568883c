"""Splitters that scikit-learn lacks."""

from ._base import rows_outside as rows_outside
from ._boosters import OFFSETS as OFFSETS, VALIDATION_SETS as VALIDATION_SETS
from ._bootstrap import Bootstrap, GroupBootstrap
from ._disjoint import DisjointHoldOut
from ._early_stopping import EarlyStopping, check_settings as check_settings
from ._hold_out import RepeatedStratifiedHoldOut, in_any_order as in_any_order
from ._nested import (
    order_at_random as order_at_random,
    order_by_group as order_by_group,
    prefix as prefix,
)
from ._rolling import RollingOrigin
from ._search import (
    RaceSearchCV,
    deciding_metric as deciding_metric,
    splitter_of as splitter_of,
    stopping_params as stopping_params,
)
from ._simplest import simplest_near_best, split_scores as split_scores

__all__ = [
    "Bootstrap",
    "DisjointHoldOut",
    "EarlyStopping",
    "GroupBootstrap",
    "RaceSearchCV",
    "RepeatedStratifiedHoldOut",
    "RollingOrigin",
    "simplest_near_best",
]
