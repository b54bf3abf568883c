import pytest

from sklearn_evalkit.reporting import _figures


@pytest.fixture
def no_figures(monkeypatch):
    """Drawing takes most of a report's time, and the opening does not depend on it."""

    def refuse(draw):
        raise ValueError("Not drawn in this test.")

    def grey_markers(names):
        return dict.fromkeys(names, _figures.Marker("grey", "0,0"))

    monkeypatch.setattr("sklearn_evalkit.reporting._svg.in_own_look", refuse)
    monkeypatch.setattr("sklearn_evalkit.reporting._report.markers", grey_markers)
