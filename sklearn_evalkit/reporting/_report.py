"""One call to a page that a reviewer can read."""

import html
import os
import platform
from importlib import import_module
from typing import Any

from numpy.typing import ArrayLike

from .._files import replacing
from ..evaluation import Evaluation
from . import _errors, _probabilities
from ._answer import Answer, answer_by_score
from ._costs import answer_by_cost
from ._decisions import decisions
from ._figures import markers
from ._fits import fits
from ._opening import Opening, facts, titled
from ._page import Section
from ._rows import hardest
from ._scores import fill_differences, fill_scores, summaries
from ._segments import segments
from ._standing import Standing
from ._subgroups import over_time, subgroups
from ._subject import Subject
from ._trivial import Trivial, against_doing_nothing
from ._words import pieces

_PACKAGES = {
    "sklearn-evalkit": "sklearn_evalkit",
    "scikit-learn": "sklearn",
    "NumPy": "numpy",
    "SciPy": "scipy",
    "matplotlib": "matplotlib",
}


class Report:
    """One HTML page that needs no network. Make one with :func:`report`.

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
            f'<iframe title="Evaluation report" sandbox="allow-scripts allow-downloads" '
            f'srcdoc="{html.escape(page)}" '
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
    baseline: str | None = None,
    X: Any = None,
    rows: int = 0,
    average: str = "auto",
) -> Report:
    """Answer the usual questions about an evaluation in one page, with no fit.

    The page opens with which model leads, whether the data can tell, any cautions, and what was
    checked. It needs the ``report`` extra: matplotlib and Jinja2.

    Parameters
    ----------
    ev : Evaluation
        The stored predictions.
    scoring : str, scorer, or a list or dict of them, optional
        The first ranks the models. By default that is ROC AUC for two classes, if every model
        gives scores, and otherwise balanced accuracy; for a regression, root mean squared error;
        for items, all their scores.
    by : str, array-like of shape (n_samples,), DataFrame or dict, optional
        Each row's subgroup, or several such columns. Adds each subgroup's scores, and a caution
        for any that is surely served worse.
    cost_matrix : mapping, DataFrame or array-like, optional
        ``{(true, predicted): cost}``, or a matrix with a row for each true class. The answer is
        then in money: which model, under its own rule or that of least cost. A cost may be one
        a row, or a function of ``X``.
    labels : array-like, optional
        The order of the classes in a ``cost_matrix`` that is an array.
    title : str, optional
        By default "Model evaluation".
    baseline : str, optional
        The model in use now. The opening says whether the data support a change.
    X : DataFrame or array-like, optional
        Up to 100 columns that describe the rows. Adds the segments where the top model is weak.
    rows : int, default=0
        How many of the hardest rows to list, up to 1,000: with their ids, true values and
        predictions, and the columns of ``X``. By default the page holds nobody's record.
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
    given = {"by": by, "cost_matrix": cost_matrix, "labels": labels, "baseline": baseline, "X": X}
    subject = Subject.of(ev, scoring, **given, rows=rows, average=average)
    subject, ranked, sections, answer = (_by_cost if subject.costs else _by_score)(subject)
    sections += _further_sections(subject, ranked)
    opening = Opening.of(subject, ranked, answer, sections)
    page = template.render(
        title="Model evaluation" if title is None else title,
        facts=facts(subject),
        opening=opening,
        sections=[section for section in sections if section.has_content],
        calls={section.title: section.calls for section in sections if section.calls},
        markers=markers(ev.names),
        design=subject.inquiry.record.design,
        obstacle=subject.inquiry.obstacle(),
        has_costs=bool(subject.costs),
        has_time=subject.record.target.time is not None,
        versions=_versions(),
    )
    return Report(page, str(opening))


def _by_score(subject: Subject) -> tuple[Subject, list[str], list[Section], Answer]:
    scores, differences = subject.section("Scores"), subject.section("Differences")
    tables, lead = summaries(scores, subject), subject.measures[0]
    standing = Standing.of(differences, subject.view(lead.models), lead, tables[0])
    ranked = list(dict.fromkeys([*standing.scores, *subject.record.fitted_names]))
    fill_scores(scores, subject, ranked, tables)
    fill_differences(differences, standing)
    answer = answer_by_score(differences, subject, standing, _trivial(scores, subject, ranked))
    return subject, ranked, [scores, differences], answer


def _by_cost(subject: Subject) -> tuple[Subject, list[str], list[Section], Answer]:
    subject, ranked, costs, answer = answer_by_cost(subject)
    scores = subject.section("Scores")
    fill_scores(scores, subject, ranked, summaries(scores, subject))
    _trivial(scores, subject, ranked)
    return subject, ranked, [costs, scores], answer


def _trivial(section: Section, subject: Subject, ranked: list[str]) -> Trivial:
    with section.attempt("The comparison with guessing", unchecked="whether they beat guessing"):
        return against_doing_nothing(section, subject.for_details(), ranked)
    return Trivial()


def _further_sections(subject: Subject, ranked: list[str]) -> list[Section]:
    target, details = subject.record.target, subject.for_details()
    has_classes, has_positive = target.classes is not None, subject.positive is not None
    parts = [
        (subject.by is not None, subgroups, subject),
        (target.time is not None, over_time, subject),
        (subject.X is not None, segments, details),
        (not has_classes and not target.scores, _errors.residuals, details),
        (has_classes, _errors.classes, details),
        (has_positive, _probabilities.ranking, details),
        (has_classes, _probabilities.probabilities, details),
        (has_positive, decisions, details),
        (subject.n_listed > 0, hardest, subject),
        (not subject.record.splits.is_fitted, fits, subject),
    ]
    sections = [make(about, ranked) for is_wanted, make, about in parts if is_wanted]
    if subject.by is None:
        sections.append(Section("Subgroups", unchecked=["subgroups (none were named)"]))
    return sections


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
    environment.filters |= {"pieces": pieces, "titled": titled}
    return environment.get_template("report.html")


def _versions() -> dict[str, str]:
    versions = {name: import_module(module).__version__ for name, module in _PACKAGES.items()}
    return versions | {"Python": platform.python_version()}
