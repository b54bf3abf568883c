"""Labels, scores, weights, costs and options: checked and encoded once, here."""

from ._arrays import (
    Array as Array,
    as_array as as_array,
    as_vector as as_vector,
    check_numbers as check_numbers,
    check_probabilities as check_probabilities,
    check_same_length as check_same_length,
    check_weights as check_weights,
    read_only as read_only,
    row_blocks as row_blocks,
)
from ._columns import (
    Column as Column,
    Holds as Holds,
    as_list as as_list,
    as_series as as_series,
    check_spellings as check_spellings,
    check_time as check_time,
    column_names as column_names,
    columns_of as columns_of,
    distinct as distinct,
    index_of as index_of,
    is_missing as is_missing,
    one_a_row as one_a_row,
    order_of_categories as order_of_categories,
    plain_values as plain_values,
    spelling as spelling,
)
from ._costs import (
    UNSCALED as UNSCALED,
    CodedCosts as CodedCosts,
    Costs as Costs,
    check_costs as check_costs,
    check_no_cost_a_row as check_no_cost_a_row,
    priced as priced,
)
from ._labels import (
    BinaryScores as BinaryScores,
    check_binary_scores as check_binary_scores,
    check_labels as check_labels,
    codes_in as codes_in,
    encode as encode,
    encode_groups as encode_groups,
    encode_together as encode_together,
    positive_index as positive_index,
    positive_rows as positive_rows,
)
from ._options import (
    Seed as Seed,
    check_choice as check_choice,
    check_count as check_count,
    check_fraction as check_fraction,
    check_non_negative as check_non_negative,
    make_rng as make_rng,
)
