"""Settings for all tests."""

import gc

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
# At the default of 700, the garbage collector walks the imported libraries again and again.
gc.set_threshold(50_000)


def pytest_collection_modifyitems(items):
    """Measuring coverage makes the guide's many fits several times slower."""
    for item in items:
        if item.path.suffix == ".rst":
            item.add_marker(pytest.mark.no_cover)


def pytest_collection_finish():
    """Modules and collected tests live to the end, so the garbage collector may pass them by."""
    gc.freeze()


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    import matplotlib.pyplot as plt

    plt.close("all")
