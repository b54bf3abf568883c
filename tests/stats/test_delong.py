import numpy as np
import pytest
from hypothesis import given as for_all, strategies as st

from sklearn_evalkit import delong_test
from tests.helpers import close, reference


@pytest.mark.filterwarnings("ignore:The difference is the same")
@reference("delong")
def test_reference(given, expected):
    if expected["z"] is None:
        with pytest.raises(ValueError, match="two rows of each class"):
            delong_test(**given)
        return
    found = delong_test(**given)
    assert (found.auc_a, found.auc_b) == close((expected["auc_a"], expected["auc_b"]))
    assert (found.statistic, found.pvalue) == close((expected["z"], expected["p_value"]))
    assert found.confidence_interval() == close(expected["ci95_difference"])


@for_all(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), min_size=5, max_size=12))
@pytest.mark.filterwarnings("ignore:The difference is the same")
def test_equals_the_count_over_all_pairs(rows):
    (a, b), y = np.transpose(rows), np.arange(len(rows)) % 2
    gaps = (np.sign(a[y == 1, None] - a[y == 0]) - np.sign(b[y == 1, None] - b[y == 0])) / 2
    variance = sum(gaps.mean(axis).var(ddof=1) / gaps.shape[1 - axis] for axis in (0, 1))
    found = delong_test(y, a, b)
    assert (found.estimate, found.standard_error**2) == close((gaps.mean(), variance))
