"""Records and metrics in, each cluster's influence out. Only this reads records and kernels."""

from ._class_shares import ClassShares as ClassShares
from ._contrast import Contrast as Contrast
from ._evidence import Evidence as Evidence
from ._pooled_ranking import (
    prior_shifts as prior_shifts,
    stratification_bias as stratification_bias,
)
from ._replication import random_groups as random_groups
