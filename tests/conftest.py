"""Settings for all tests."""

import matplotlib
import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

matplotlib.use("Agg")
settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")
# Hypothesis also draws numbers that it finds in the imported source, so the cases would depend on
# which tests a worker had run before.
providers.is_local_module_file = lambda path: False


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    import matplotlib.pyplot as plt

    plt.close("all")
