"""Fit once, and keep the out-of-sample predictions."""

from ._averaging import AVERAGES as AVERAGES
from ._decide import decided as decided
from ._derived import one_vs_rest as one_vs_rest, with_constant as with_constant
from ._design import (
    Design as Design,
    as_hold_outs as as_hold_outs,
    read_design as read_design,
    time_of_rows as time_of_rows,
    time_of_splits as time_of_splits,
    time_of_training_rows as time_of_training_rows,
)
from ._evaluation import Evaluation, record_of as record_of
from ._features import Features as Features
from ._measure import (
    Measurement as Measurement,
    measure as measure,
    measure_pooled as measure_pooled,
)
from ._record import (
    LIKELIEST as LIKELIEST,
    ModelRecord as ModelRecord,
    Record as Record,
    Target as Target,
    chunks as chunks,
)
from ._responses import SCORE_METHODS as SCORE_METHODS
from ._rest import Rest as Rest
from ._scored import (
    Scored as Scored,
    doubles_with_the_rows as doubles_with_the_rows,
    true_zeros as true_zeros,
)
from ._segments import (
    Conditions as Conditions,
    conditions_of as conditions_of,
    names_rows as names_rows,
)
from ._sheet import take_named as take_named
from ._size import Budget as Budget, methods_of as methods_of
from ._splits import Splits as Splits
from ._subgroups import (
    Subgroup as Subgroup,
    columns_by as columns_by,
    order_by_index as order_by_index,
    subgroups_of as subgroups_of,
)
from ._target import ItemScore as ItemScore
from ._tested import Tested as Tested
from ._view import (
    RowView as RowView,
    distinct_runs as distinct_runs,
    distinct_splits as distinct_splits,
    prediction_view as prediction_view,
    row_views as row_views,
    with_responses as with_responses,
    without_copies as without_copies,
)
from .fitting._collecting import AllFitsFailedError as AllFitsFailedError
from .fitting._estimators import check_estimators as check_estimators, stated_kind as stated_kind
from .fitting._evaluate import evaluate
from .fitting._moving import Moves as Moves
from .fitting._parts import inner_leak_note as inner_leak_note
from .fitting._plan import Plan as Plan, target_and_data as target_and_data
from .fitting._resampling import (
    choose_splitter as choose_splitter,
    groups_for as groups_for,
    make_splits as make_splits,
    with_time as with_time,
)
from .fitting._tasks import features as features, is_pairwise as is_pairwise
from .io._cv_results import fitted_splits as fitted_splits

__all__ = ["Evaluation", "evaluate"]
