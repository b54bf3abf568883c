import pytest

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
