"""The only reader of records and kernels: rows, groups, weights and runs end here as units."""

from ._class_shares import ClassShares as ClassShares
from ._effects import bundles_of as bundles_of
from ._evidence import Evidence as Evidence
from ._lean import effect_of_leaning as effect_of_leaning, leaning_of_splits as leaning_of_splits
from ._neighbours import folds_differ as folds_differ, neighbours_err_alike as neighbours_err_alike
from ._reach import Extremes as Extremes
from ._rest import Rest as Rest
from ._table import Units as Units
from ._tested import Tested as Tested
