"""One call to a page that a reviewer can read."""

import html
import os
import platform
from collections.abc import Callable
from importlib import import_module
from typing import Any

from numpy.typing import ArrayLike

from .._files import replacing
from ..evaluation import Evaluation
from . import _decisions, _errors, _probabilities
from ._figures import markers
from ._fits import fits
from ._opening import Opening, facts
from ._page import Section
from ._scores import ranked_names, scores_and_differences
from ._subgroups import subgroups
from ._subject import Subject
from ._words import merged_notes, pieces

_PACKAGES = {
    "sklearn-evalkit": "sklearn_evalkit",
    "scikit-learn": "sklearn",
    "NumPy": "numpy",
    "SciPy": "scipy",
    "matplotlib": "matplotlib",
}


class Report:
    """One HTML page that needs no network and no script. Make one with :func:`report`.

    A notebook shows its opening and then the page; ``print`` shows the opening.

    See Also
    --------
    report : What the page holds.

    Examples
    --------
    >>> from sklearn_evalkit import Evaluation
    >>> from sklearn_evalkit import report
    >>> ev = Evaluation.from_test_set([1.0, 2.0, 4.0], {"mine": {"predict": [1.5, 2.0, 3.0]}})
    >>> report(ev, "neg_mean_absolute_error").to_html().startswith("<!DOCTYPE html>")
    True
    """

    def __init__(self, page: str, opening: str) -> None:
        self._page = page
        self._opening = opening

    def __repr__(self) -> str:
        return self._opening

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and the notebook's apart. Without a base of its own,
        # a link within the page would load the notebook into the frame.
        page = self._page.replace("<head>", '<head><base href="about:srcdoc">', 1)
        # A notebook that is not trusted drops the frame, so the opening also stands outside it.
        opening = "".join(f"<p>{html.escape(line)}</p>" for line in self._opening.splitlines())
        return (
            f'<div class="tex2jax_ignore mathjax_ignore" style="max-width: 60em">{opening}</div>'
            f'<iframe title="Evaluation report" sandbox srcdoc="{html.escape(page)}" '
            'style="width: 100%; height: 48em; border: 1px solid #ccc; resize: vertical"></iframe>'
        )

    def to_html(self) -> str:
        """Return the whole page."""
        return self._page

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page, in UTF-8, to exactly ``path``. A failure leaves an earlier file whole.

        Parameters
        ----------
        path : str or path-like
            Such as ``"review.html"``.
        """
        with replacing(path) as file:
            file.write(self._page.encode())


def report(
    ev: Evaluation,
    scoring: Any = None,
    *,
    by: Any = None,
    cost_matrix: Any = None,
    labels: ArrayLike | None = None,
    title: str | None = None,
    average: str = "auto",
) -> Report:
    """Answer the usual questions about an evaluation in one page, with no fit.

    The page opens with which model leads, whether the data can tell, and any cautions. A part that
    cannot be computed gives its reason. It needs the ``report`` extra: matplotlib and Jinja2.

    Parameters
    ----------
    ev : Evaluation
        The stored predictions.
    scoring : str, scorer, or a list or dict of them, optional
        The first ranks the models. By default that is ROC AUC for two classes, if every model
        gives scores, and otherwise balanced accuracy; for a regression, root mean squared error;
        for items, all their scores.
    by : str, array-like of shape (n_samples,), DataFrame or dict, optional
        Each row's subgroup, as in :func:`summarize`. Adds a section on subgroups.
    cost_matrix : mapping, DataFrame or array-like, optional
        As in :meth:`Evaluation.decide`. Adds a section on what each model costs.
    labels : array-like, optional
        The order of the classes in a ``cost_matrix`` that is an array.
    title : str, optional
        By default "Model evaluation".
    average : {"auto", "splits", "rows"}, default="auto"
        Take the mean over the splits, or score all their predictions together. "auto" does the
        second where the test sets are unequal or small.

    Returns
    -------
    Report
        Save it, or show it in a notebook.

    See Also
    --------
    summarize : The scores alone.
    compare : The tests behind the opening.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from sklearn.dummy import DummyClassifier
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from sklearn_evalkit import evaluate
    >>> from sklearn_evalkit import report
    >>> models = {"bayes": GaussianNB(), "guess": DummyClassifier()}
    >>> print(report(evaluate(models, *load_iris(return_X_y=True), cv=5)))
    bayes is better than guess by balanced accuracy.
    ...
    """
    template = _template()
    subject = Subject.of(ev, scoring, by, cost_matrix, labels, average)
    standing, sections = scores_and_differences(subject)
    ranked = ranked_names(subject, standing)
    exact = (_decisions.known_costs, subgroups, fits)
    sections += [
        make(subject if make in exact else subject.for_details(), ranked)
        for make in _further_sections(subject)
    ]
    opening = Opening.of(subject, standing, sections)
    _shorten_notes(sections, ev.names)
    page = template.render(
        title="Model evaluation" if title is None else title,
        facts=facts(subject),
        opening=opening,
        sections=sections,
        markers=markers(ev.names),
        design=subject.inquiry.record.design,
        rule=subject.inquiry.rule,
        versions=_versions(),
    )
    return Report(page, str(opening))


def _template() -> Any:
    try:
        import jinja2
        import matplotlib  # noqa: F401
    except ImportError as error:
        raise ImportError(
            "A report needs Jinja2 and matplotlib. Install the 'report' extra, "
            "sklearn-evalkit[report], or run: pip install Jinja2 matplotlib"
        ) from error
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["pieces"] = pieces
    return environment.get_template("report.html")


def _further_sections(subject: Subject) -> list[Callable[[Subject, list[str]], Section]]:
    classes = subject.ev.classes
    if subject.record.target.scores:
        return [*([] if subject.by is None else [subgroups]), _errors.hardest_items]
    is_binary = classes is not None and len(classes) == 2
    applies = {
        _decisions.known_costs: bool(subject.costs),
        _errors.residuals: classes is None,
        _errors.classes: classes is not None,
        _probabilities.ranking: is_binary,
        _probabilities.probabilities: classes is not None,
        _decisions.decisions: is_binary,
        subgroups: subject.by is not None,
        _errors.hardest_rows: True,
        fits: True,
    }
    return [make for make, is_wanted in applies.items() if is_wanted]


def _shorten_notes(sections: list[Section], models: list[str]) -> None:
    seen: set[str] = set()
    for section in sections:
        new = [note for note in dict.fromkeys(section.notes) if note not in seen]
        seen.update(new)
        section.notes = merged_notes(new, models)


def _versions() -> dict[str, str]:
    versions = {name: import_module(module).__version__ for name, module in _PACKAGES.items()}
    return versions | {"Python": platform.python_version()}
