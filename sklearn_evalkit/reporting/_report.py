"""One call to a page that a reviewer can read."""

import html
import os
import platform
from functools import partial
from importlib import import_module
from typing import Any

from numpy.typing import ArrayLike

from .._files import replacing
from ..evaluation import Evaluation
from ..inference import Verdict
from . import _errors, _probabilities
from ._advice import advise
from ._answer import copies, evidence, headline
from ._checks import Check
from ._costs import Rules
from ._decisions import decisions
from ._figures import markers
from ._fits import fits
from ._opening import Opening, facts
from ._page import Section
from ._rows import hardest
from ._scores import allow_for_picking, fill_differences, fill_scores
from ._segments import outliers, segments
from ._standing import Standing
from ._subgroups import over_time, subgroups
from ._subject import MOST_EXAMINED, Subject
from ._trivial import against_chance, constant_labels
from ._words import named, pieces

_PACKAGES = {
    "sklearn-evalkit": "sklearn_evalkit",
    "scikit-learn": "sklearn",
    "NumPy": "numpy",
    "SciPy": "scipy",
    "matplotlib": "matplotlib",
}


class Report:
    """One HTML page that needs no network. Make one with :func:`report`.

    A notebook shows the page; ``print`` shows the opening.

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
        # A notebook that is not trusted drops the frame and the style, and so shows the opening.
        opening = "".join(f"<p>{html.escape(line)}</p>" for line in self._opening.splitlines())
        return (
            "<style>.evalkit-opening:has(+ iframe) {display: none}</style>"
            f'<div class="evalkit-opening tex2jax_ignore mathjax_ignore">{opening}</div>'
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

    The page opens with which model leads, one recommendation, any cautions, and a table of
    checks. It needs the ``report`` extra: matplotlib and Jinja2.

    Parameters
    ----------
    ev : Evaluation
        The stored predictions.
    scoring : str, scorer, or a list or dict of them, optional
        The first ranks the models. By default that is ROC AUC for two classes, if every model
        gives scores, and otherwise balanced accuracy; for a regression, root mean squared error;
        for items, all their scores.
    by : str, array-like of shape (n_samples,), DataFrame or dict, optional
        Each row's subgroup, or several such columns. Adds each subgroup's scores, and a check
        for any that is served worse.
    cost_matrix : mapping, DataFrame or array-like, optional
        ``{(true, predicted): cost}``, or a matrix with a row for each true class. The answer is
        then in money: which model, under its own rule or that of least cost. A cost may be one
        a row, or a function of ``X``.
    labels : array-like, optional
        The order of the classes in a ``cost_matrix`` that is an array.
    title : str, optional
        By default "Model evaluation".
    baseline : str, optional
        The model in use now. The opening says whether to keep it, change its cut-off or
        replace it.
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
    rules = Rules.of(subject) if subject.costs else None
    opening, sections, shown = _opening_and_sections(subject, rules)
    page = template.render(
        title="Model evaluation" if title is None else title,
        facts=facts(subject),
        opening=opening,
        sections=[section for section in sections if section.has_content],
        calls={section.title: section.calls for section in sections if section.calls},
        markers=markers(ev.names) | markers(shown.ev.names),
        baseline=baseline,
        design=subject.inquiry.record.design,
        obstacle=subject.inquiry.obstacle(),
        versions=_versions(),
    )
    return Report(page, str(opening))


def _opening_and_sections(
    given: Subject, rules: Rules | None
) -> tuple[Opening, list[Section], Subject]:
    """With costs the models are rules, and most sections show each model's cheapest."""
    scores, duels = given.section("Scores"), given.section("Costs" if rules else "Differences")
    standing = Standing.of(duels, rules.subject if rules else given)
    shown, model_of = (rules.cheapest(standing), rules.model_of) if rules else (given, {})
    models = [model_of.get(name, name) for name in standing.ranked]
    models = [name for name in dict.fromkeys(models) if name in given.ev.names]
    ranked = [name for name in standing.ranked if name in shown.ev.names]
    fill_scores(scores, shown, ranked)
    (rules.tabulate if rules else fill_differences)(duels, standing)
    allow_for_picking(duels, standing)

    chance: dict[str, Check] = {}
    with scores.attempt("The comparison with guessing", "No better than guessing"):
        chance = against_chance(scores, shown, ranked)
    constants = constant_labels(standing.subject, standing.ranked[: 2 * MOST_EXAMINED])
    useless = {n: f"is {c.fault.lower()}" for n, c in chance.items() if c.verdict is Verdict.SHOWN}
    unfit = useless | (constants if standing.measure.metric.scores_labels else {})
    advice = advise(duels, standing, unfit, rules)

    checked = advice.model if advice.model in ranked else ranked[0]
    ranked.sort(key=lambda name: name != checked)
    models.sort(key=lambda name: name != model_of.get(checked, checked))
    sections = [duels, scores] if rules else [scores, duels]
    sections += _further_sections(shown, ranked, given, models, rules.ratio if rules else None)
    first = headline(standing, unfit)
    cautions = [each for section in sections for each in section.cautions]
    cautions += [
        f"{named(n)} {words}." for n, words in (constants | useless).items() if n in ranked
    ]
    cautions += [each for each in copies(given, models) if each != first]
    scope = shown.scores(scores, shown.measures[0]).notes[0].text
    paragraphs = [
        evidence(standing, rules.constant if rules else None),
        advice.outlook,
        rules.in_words(standing, checked) if rules else "",
        scope,
    ]
    checks = [chance[checked]] if checked in chance else []
    checks += [each for section in sections for each in section.checks]
    cautions, paragraphs = ([*dict.fromkeys(filter(None, each))] for each in (cautions, paragraphs))
    words = advice.words + "".join(
        f" But {r}" for section in sections for r in section.reservations
    )
    is_found = any(each.verdict is Verdict.SHOWN for each in checks)
    if is_found and words and advice.model not in unfit:
        words += " First see what the checks found."
    return Opening(first, words.strip(), cautions, paragraphs, checked, checks), sections, shown


def _further_sections(
    shown: Subject, ranked: list[str], given: Subject, models: list[str], cost_ratio: float | None
) -> list[Section]:
    """Those that no cut-off changes are of the models as they were given."""
    target, details, of_models = shown.record.target, shown.for_details(), given.for_details()
    has_classes, has_positive = target.classes is not None, shown.positive is not None
    parts: list[tuple[bool, Any, Subject, list[str]]] = [
        (True, outliers, details, ranked),
        (shown.by is not None, subgroups, shown, ranked),
        (target.time is not None, over_time, shown, ranked),
        (shown.X is not None, segments, details, ranked),
        (not has_classes and not target.scores, _errors.residuals, details, ranked),
        (has_classes, _errors.classes, details, ranked),
        (has_positive, _probabilities.ranking, of_models, models),
        (has_classes, _probabilities.probabilities, of_models, models),
        (has_positive, partial(decisions, ratio=cost_ratio), of_models, models),
        (shown.n_listed > 0, hardest, shown, ranked),
        (not shown.record.splits.is_fitted, fits, given, models),
    ]
    sections = [make(about, names) for is_wanted, make, about, names in parts if is_wanted]
    if shown.by is None:
        unnamed = Check("A weak subgroup", Verdict.NOT_KNOWN, "No subgroups were named.")
        sections.append(Section("Subgroups", checks=[unnamed]))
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
    environment.filters |= {"pieces": pieces}
    return environment.get_template("report.html")


def _versions() -> dict[str, str]:
    versions = {name: import_module(module).__version__ for name, module in _PACKAGES.items()}
    return versions | {"Python": platform.python_version()}
