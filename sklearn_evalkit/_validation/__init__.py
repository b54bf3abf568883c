"""Labels, scores, weights, costs and options: checked and encoded once, here."""

from ._arrays import (
    Array,
    as_array,
    as_vector,
    check_numbers,
    check_probabilities,
    check_same_length,
    check_weights,
    read_only,
    row_blocks,
)
from ._costs import CodedCosts, Costs, check_costs
from ._labels import (
    BinaryScores,
    check_binary_scores,
    check_labels,
    codes_in,
    encode,
    encode_groups,
    encode_together,
    positive_index,
    positive_rows,
)
from ._options import (
    Seed,
    check_choice,
    check_count,
    check_fraction,
    check_non_negative,
    make_rng,
)

__all__ = [
    "Array",
    "BinaryScores",
    "CodedCosts",
    "Costs",
    "Seed",
    "as_array",
    "as_vector",
    "check_binary_scores",
    "check_choice",
    "check_costs",
    "check_count",
    "check_fraction",
    "check_labels",
    "check_non_negative",
    "check_numbers",
    "check_probabilities",
    "check_same_length",
    "check_weights",
    "codes_in",
    "encode",
    "encode_groups",
    "encode_together",
    "make_rng",
    "positive_index",
    "positive_rows",
    "read_only",
    "row_blocks",
]
