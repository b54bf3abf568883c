"""The answer to a question: rows, and a footer that says what they mean."""

import html
import json
import math
import re
import textwrap
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import fields
from numbers import Integral, Real
from typing import Any, TypeVar, overload

from .._validation import check_count

Row = TypeVar("Row")

#: Fields that hold the user's own values, which are never rounded.
_LABEL_FIELDS = ("subgroup", "label", "column", "id", "feature")
#: Fields that hold classes, or else a regression's values.
_TARGET_FIELDS = ("y_true", "predicted")

_MOST_ROWS_IN_A_NOTEBOOK = 60
#: The notes that a paper's reader must see: of a leak, a frozen part or a failed fit.
_CAUTION = re.compile(
    "on both sides of a split|a test row's future|fitted beforehand|the fit failed on"
)

_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi"
_MORE_GREEK = "pi rho varsigma sigma tau upsilon phi chi psi omega"
_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # after \\ these would be options
    | {chr(code): f"$\\{name}$" for code, name in enumerate(_GREEK.split(), 0x3B1)}
    | {chr(code): f"$\\{name}$" for code, name in enumerate(_MORE_GREEK.split(), 0x3C0)}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "`": r"\textasciigrave{}",
        "|": r"\textbar{}",
        "\N{LESS-THAN OR EQUAL TO}": r"$\leq$",
        "\N{GREATER-THAN OR EQUAL TO}": r"$\geq$",
        "\N{MINUS SIGN}": "$-$",
    }
)


def latex_text(text: str) -> str:
    escaped = " ".join(text.split()).translate(_LATEX)
    return re.sub(r"([-',])(?=\1)", r"\1{}", escaped)  # two of these would be set as one sign


def latex_number(text: str) -> str:
    return re.sub(r"^([-<])(?=.)", r"$\1$", text).replace("inf", r"$\infty$")


def booktabs(alignment: str, blocks: list[list[list[str]]], notes: Iterable[str]) -> str:
    """With a rule between the blocks of rows. Notes are comments, but cautions are set."""
    body = "\n\\midrule\n".join(
        "\n".join(" & ".join(row) + r" \\" for row in block) for block in blocks
    )
    cautions, comments = [], []
    for note in map(latex_text, notes):
        if _CAUTION.search(note):
            across = rf"\multicolumn{{{len(alignment)}}}{{p{{0.7\linewidth}}}}"
            cautions.append(rf"{across}{{\footnotesize {note}}} \\")
        else:
            comments += [f"% {line}" for line in textwrap.wrap(note, 96)]
    opening = f"\\begin{{tabular}}{{{alignment}}}"
    return "\n".join(
        [opening, r"\toprule", body, r"\bottomrule", *cautions, r"\end{tabular}", *comments]
    )


def markdown_text(text: str) -> str:
    escaped = re.sub(r"([\\`*_\[\]|$~#^])", r"\\\1", " ".join(text.split()))
    return html.escape(escaped, quote=False)


def markdown_paragraph(text: str) -> str:
    """It may open with a name such as "1. baseline", which would start a list."""
    return re.sub(r"^(\w+(?=[.)] )|(?=[-+:(]))", r"\1\\", markdown_text(text))


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _is_float(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, Integral)


def _number_text(value: float, digits: int | None) -> str:
    if digits is not None:
        return f"{value + 0.0:.{digits}f}"
    if 0 < abs(value) < 1e-3 or abs(value) >= 1e9:
        return f"{value:.2e}"
    return f"{value:.4f}" if abs(value) < 100 else f"{value:.1f}"


def _for_json(value: Any) -> Any:
    if isinstance(value, tuple):
        return [*map(_for_json, value)]
    if _is_float(value):
        return float(value) if math.isfinite(value) else None
    if _is_number(value):
        return int(value)
    return value if value is None or isinstance(value, bool | str) else str(value)


def subgroup_text(label: Any, column: str | None = None) -> str:
    """A subgroup's value in words. The rows that have none are a subgroup too."""
    is_missing = label is None or (_is_float(label) and label != label)
    text = "(missing)" if is_missing else str(label)
    return text if column is None else f"{column}: {text}"


def _column_texts(field: str, values: Sequence[Any], digits: int | None) -> list[str]:
    if field == "subgroup":
        return [*map(subgroup_text, values)]
    are_labels = field in _LABEL_FIELDS or (
        field in _TARGET_FIELDS and all(value % 1 == 0 for value in filter(_is_float, values))
    )

    def text(value: Any) -> str:
        if value is None:
            return "-"
        if are_labels:
            return str(value)
        if not _is_float(value):
            return " ".join(map(str, value)) if isinstance(value, tuple) else str(value)
        if field == "pvalue" and digits and value < 10.0**-digits:
            return f"<{10.0**-digits:.{digits}f}"  # rounded to zero, it would claim certainty
        return _number_text(value, digits)

    return [*map(text, values)]


class Table(Sequence[Row]):
    """A sequence of frozen rows that prints as text and shows as HTML in a notebook.

    The analysis functions return it. A field that cannot honestly be computed is None, shown as
    ``-``, and the :attr:`footer` says why. A slice is a table too, with the same footer. Of more
    than 60 rows, a notebook shows the first 30.

    Examples
    --------
    >>> from sklearn_evalkit import rank_models
    >>> table = rank_models({f"set {i}": {"new": 0.9, "old": 0.8 + i / 20} for i in range(8)})
    >>> table[0].model, len(table), table.columns
    ('old', 2, ('model', 'average_rank', 'groups'))
    """

    #: The rows' fields that were not asked for.
    _unused: Collection[str] = ()
    #: For the columns of a table that may have no rows.
    _row_type: Any = None

    def __init__(self, rows: Iterable[Row], notes: Iterable[str] = ()) -> None:
        self._rows = tuple(rows)
        self._notes = tuple(dict.fromkeys(note for note in notes if note))

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of the rows' fields."""
        first: Any = self._rows[0] if self._rows else self._row_type
        names = () if first is None else (field.name for field in fields(first))
        shown = [name for name in names if name not in self._unused]
        if "model_b" in shown and "metric" in shown:  # it is a last field, but tells rows apart
            shown.insert(2, shown.pop())
        return tuple(shown)

    @property
    def footer(self) -> str:
        """The method, what the numbers are about, and any cautions."""
        return "\n".join(self._notes)

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> "Table[Row]": ...
    def __getitem__(self, index: int | slice) -> "Row | Table[Row]":
        return self._of(self._rows[index]) if isinstance(index, slice) else self._rows[index]

    def _of(self, rows: Iterable[Row], *more_notes: str) -> "Table[Row]":
        table = Table(rows, (*more_notes, *self._notes))
        table._unused, table._row_type = self._unused, self._row_type
        return table

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and (self._rows, self._notes) == (other._rows, other._notes)

    def __hash__(self) -> int:
        return hash((self._rows, self._notes))

    def _values(self) -> list[list[Any]]:
        columns = self.columns
        return [[getattr(row, column) for column in columns] for row in self._rows]

    def _is_numeric(self) -> list[bool]:
        columns = zip(*self._values(), strict=True) if self._rows else [()] * len(self.columns)
        known = ([value for value in column if value is not None] for column in columns)
        return [bool(values) and all(map(_is_number, values)) for values in known]

    def _text_of(self, field: str, values: Sequence[Any], digits: int | None) -> list[str]:
        return _column_texts(field, values, digits)

    def _texts(self, digits: int | None) -> list[tuple[str, ...]]:
        if digits is not None:
            check_count(digits, "digits", minimum=0)
        if not self._rows:
            return []
        columns = zip(self.columns, zip(*self._values(), strict=True), strict=True)
        return list(zip(*(self._text_of(*column, digits) for column in columns), strict=True))

    def _layout(self, style: str, escape: Callable[[str], str], digits: int | None = None) -> str:
        from tabulate import tabulate  # on first use, to keep importing the package quick

        return tabulate(
            [[*map(escape, row)] for row in self._texts(digits)],
            headers=self.columns,
            tablefmt=style,
            disable_numparse=True,
            colalign=["right" if numeric else "left" for numeric in self._is_numeric()]
            if self
            else None,
        )

    def __repr__(self) -> str:
        notes = (textwrap.fill(note, 88) for note in self._notes)
        return "\n".join([self._layout("simple", str), "", *notes]).lstrip("\n")

    def _for_a_notebook(self) -> "Table[Row]":
        if len(self) <= _MOST_ROWS_IN_A_NOTEBOOK:
            return self
        kept = _MOST_ROWS_IN_A_NOTEBOOK // 2
        words = f"The first {kept} of {len(self):,} rows. For the rest, slice or print the table."
        return self._of(self._rows[:kept], words)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self._for_a_notebook()))

    def _repr_html_(self) -> str:
        shown = self._for_a_notebook()
        notes = "<br>".join(map(html.escape, shown._notes))
        # The ignore classes keep Jupyter and Sphinx from typesetting a name with dollar signs.
        return (
            '<div class="evalkit-table tex2jax_ignore mathjax_ignore">'
            "<style>.evalkit-table :is(th, td) {padding: 0.2em 0.6em; text-align: left}</style>"
            f"{shown._layout('unsafehtml', html.escape)}"
            f'<p style="font-size: smaller; max-width: 60em">{notes}</p></div>'
        )

    def to_markdown(self, *, digits: int | None = None) -> str:
        """Return a pipe table, with the footer below it.

        Parameters
        ----------
        digits : int, optional
            Decimal places; by default as printed. A p-value too small for them is shown as a
            bound, such as ``<0.001``. Counts and labels are never rounded.
        """
        return "\n\n".join(
            [self._layout("pipe", markdown_text, digits), *map(markdown_paragraph, self._notes)]
        )

    def to_latex(self, *, digits: int | None = None) -> str:
        """Return a ``tabular`` for the booktabs package, with the footer as comments.

        A caution about a leak, a frozen part or a failed fit is set below the last rule.

        Parameters
        ----------
        digits : int, optional
            Decimal places; by default as printed.
        """
        is_numeric = self._is_numeric()
        escapes = [latex_number if numeric else latex_text for numeric in is_numeric]
        body = [
            [escape(text) for escape, text in zip(escapes, row, strict=True)]
            for row in self._texts(digits)
        ]
        alignment = "".join("r" if numeric else "l" for numeric in is_numeric)
        return booktabs(alignment or "l", [[[*map(latex_text, self.columns)]], body], self._notes)

    def _facts(self) -> dict[str, Any]:
        """What holds of the table as a whole."""
        return {}

    def to_json(self) -> str:
        """Return strict JSON: an object of ``columns``, ``rows`` and ``footer``.

        Each row is an object. None, and a limit that is infinite, are ``null``.
        """
        rows = [dict(zip(self.columns, map(_for_json, row), strict=True)) for row in self._values()]
        whole = self._facts() | {"columns": self.columns, "rows": rows, "footer": self.footer}
        return json.dumps(whole, allow_nan=False)

    def to_frame(self) -> Any:
        """Return a pandas DataFrame, with the footer in ``attrs["footer"]``."""
        import pandas as pd

        frame = pd.DataFrame(self._values(), columns=list(self.columns))
        frame.attrs["footer"] = self.footer
        return frame
