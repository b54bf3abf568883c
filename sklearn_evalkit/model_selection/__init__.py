"""Splitters that scikit-learn lacks."""

from ._bootstrap import Bootstrap, GroupBootstrap
from ._disjoint import DisjointHoldOut
from ._hold_out import RepeatedStratifiedHoldOut

__all__ = ["Bootstrap", "DisjointHoldOut", "GroupBootstrap", "RepeatedStratifiedHoldOut"]
