"""Importing the package does little, and every name is there when it is asked for."""

import pytest

import sklearn_evalkit as ek

from .helpers import run_python


def test_import_loads_only_what_scorer_names_need():
    code = """
import sys, sklearn.metrics, sklearn_evalkit as ek
assert "specificity" in sklearn.metrics.get_scorer_names()
assert set(ek.__all__) <= set(dir(ek))
print(sorted({"sklearn_evalkit.evaluation", "sklearn_evalkit.stats"} & set(sys.modules)))
"""
    assert run_python(code) == "[]"


def test_every_way_to_a_name_works_from_a_fresh_start():
    code = """
import sys, sklearn_evalkit as ek
print(ek.stats.delong_test.__name__)
from sklearn_evalkit import *
print(report is ek.reporting.report, "matplotlib" in sys.modules)
"""
    assert run_python(code).split() == ["delong_test", "True", "False"]


def test_an_unknown_or_private_name_is_missing():
    with pytest.raises(AttributeError, match="no attribute 'summarise'"):
        _ = ek.summarise
    assert not hasattr(ek, "Record")
