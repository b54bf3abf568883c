"""The answer to a question: rows, and a footer that says what they mean."""

import html
import json
import math
import textwrap
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import asdict, fields
from numbers import Integral, Real
from typing import Any, TypeVar, overload

from .._sentences import Note, note
from .._validation import check_count
from ._layout import Layout
from ._markup import booktabs, latex_number, latex_text, markdown_page, markdown_text

Row = TypeVar("Row")

#: Fields that hold the user's own values, which are never rounded.
_LABEL_FIELDS = ("subgroup", "label", "column", "id", "feature")
#: Fields that hold classes, or else a regression's values.
_TARGET_FIELDS = ("y_true", "predicted")
_CHANCE_FIELDS = ("pvalue", "a_better", "equivalent", "b_better")

_MOST_ROWS_IN_A_NOTEBOOK = 60
_WIDTH, _DECIMALS, _MOST_DECIMALS = 88, 4, 8


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _is_float(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, Integral)


def _number_format(values: Sequence[Any]) -> str:
    """One for a whole column, which shows two digits of its smallest number that is no rounding."""
    sizes = [abs(each) for each in values if _is_float(each) and each and math.isfinite(each)]
    largest = max(sizes, default=1.0)
    smallest = min((size for size in sizes if size > 1e-12 * largest), default=1.0)
    decimals = 1 if smallest >= 100 else max(_DECIMALS, 1 - math.floor(math.log10(smallest)))
    if largest >= 1e9 or largest < 1e-4:
        return "z.2e"
    return f"z.{min(decimals, _MOST_DECIMALS)}f"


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

    if field in _CHANCE_FIELDS and digits is None:
        digits = _DECIMALS
    number_format = _number_format(values) if digits is None else f"z.{digits}f"

    def text(value: Any) -> str:
        if value is None:
            return "-"
        if are_labels:
            return str(value)
        if not _is_float(value):
            return " ".join(map(str, value)) if isinstance(value, tuple) else str(value)
        if field in _CHANCE_FIELDS and digits and value < 10.0**-digits:
            return f"<{10.0**-digits:.{digits}f}"  # rounded to zero, it would claim certainty
        return format(value, number_format)

    return [*map(text, values)]


def _as_note(given: Note | str) -> Note:
    """Nothing says that a plain sentence is safe to hide."""
    return given if isinstance(given, Note) else Note("remark", "caution", given)


def _wrapped(paragraphs: list[str]) -> str:
    wrapper = textwrap.TextWrapper(_WIDTH, break_long_words=False, break_on_hyphens=False)
    return "\n".join(map(wrapper.fill, paragraphs))


class Table(Sequence[Row]):
    """A sequence of frozen rows that prints as text and shows as HTML in a notebook.

    The analysis functions return it. It prints its verdict, its rows, what they are about, and its
    cautions; the other :attr:`notes` are in the :attr:`footer`. A field that cannot honestly be
    computed is None, shown as ``-``, and a note says why. A slice is a table too, with the same
    notes. Of more than 60 rows, a notebook shows the first 30.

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

    def __init__(self, rows: Iterable[Row], notes: Iterable[Note | str | None] = ()) -> None:
        self._rows = tuple(rows)
        self._notes = tuple(dict.fromkeys(_as_note(each) for each in notes if each))

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Up to format 3 the notes were plain sentences, of which a gate's verdict came first."""
        n_verdict, notes = state.pop("_n_verdict", 0), state["_notes"]
        verdict = (Note("verdict", "detail", text) for text in notes[:n_verdict])
        vars(self).update(state, _notes=(*verdict, *map(_as_note, notes[n_verdict:])))

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of the fields that are printed. Exports add any ``standard_error``."""
        return tuple(name for name in self._exported if name != "standard_error")

    @property
    def _exported(self) -> tuple[str, ...]:
        first: Any = self._rows[0] if self._rows else self._row_type
        own = () if first is None else fields(first)
        # A keyword-only field is left out where no row has it, as a subgroup's are without ``by``.
        optional = {each.name for each in own if each.kw_only} - {"standard_error"}
        absent = {name for name in optional if all(each is None for each in self._column(name))}
        shown = [each.name for each in own if each.name not in {*self._unused, *absent}]
        shown.sort(key=lambda name: name == "standard_error")
        return tuple(shown)

    @property
    def notes(self) -> tuple[Note, ...]:
        """The verdict, what the numbers are about, the cautions and the details of the method."""
        return self._notes

    @property
    def footer(self) -> str:
        """All the notes as text, one a line."""
        return "\n".join(map(str, self._notes))

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> "Table[Row]": ...
    def __getitem__(self, index: int | slice) -> "Row | Table[Row]":
        return self._of(self._rows[index]) if isinstance(index, slice) else self._rows[index]

    def _of(self, rows: Iterable[Row], *more_notes: Note) -> "Table[Row]":
        table = Table(rows, (*more_notes, *self._notes))
        table._unused, table._row_type = self._unused, self._row_type
        return table

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and (self._rows, self._notes) == (other._rows, other._notes)

    def __hash__(self) -> int:
        return hash((self._rows, self._notes))

    def _column(self, field: str) -> list[Any]:
        return [getattr(row, field) for row in self._rows]

    def _is_numeric(self) -> list[bool]:
        known = ([v for v in self._column(field) if v is not None] for field in self.columns)
        return [bool(values) and all(map(_is_number, values)) for values in known]

    def _text_of(self, field: str, digits: int | None) -> list[str]:
        return _column_texts(field, self._column(field), digits)

    def _texts(self, digits: int | None) -> list[tuple[str, ...]]:
        if digits is not None:
            check_count(digits, "digits", minimum=0)
        return list(zip(*(self._text_of(field, digits) for field in self.columns), strict=True))

    def _tabulated(
        self, style: str, escape: Callable[[str], str], digits: int | None = None
    ) -> str:
        from tabulate import tabulate  # on first use, to keep importing the package quick

        alignment = ["right" if numeric else "left" for numeric in self._is_numeric()]
        return tabulate(
            [[*map(escape, row)] for row in self._texts(digits)],
            headers=self.columns,
            tablefmt=style,
            disable_numparse=True,
            colalign=alignment if self._rows else None,
        )

    def __repr__(self) -> str:
        above, below, _ = Layout.of(self._notes)
        blocks = _wrapped(above), self._tabulated("simple", str), _wrapped(below)
        return "\n\n".join(filter(None, blocks))

    def _for_a_notebook(self) -> "Table[Row]":
        if len(self) <= _MOST_ROWS_IN_A_NOTEBOOK:
            return self
        kept = _MOST_ROWS_IN_A_NOTEBOOK // 2
        return self._of(self._rows[:kept], note("scope.cut_short", kept=kept, n=len(self)))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self._for_a_notebook()))

    def _repr_html_(self) -> str:
        shown = self._for_a_notebook()
        above, below, details = (
            "".join(f"<p>{html.escape(each)}</p>" for each in paragraphs)
            for paragraphs in Layout.of(shown._notes)
        )
        folded = details and f"<details><summary>Details</summary>{details}</details>"
        # The ignore classes keep Jupyter and Sphinx from typesetting a name with dollar signs.
        return (
            '<div class="evalkit-table tex2jax_ignore mathjax_ignore"><style>'
            ".evalkit-table :is(th, td) {padding: 0.2em 0.6em; text-align: left} "
            '.evalkit-table td[style*="right"] {white-space: nowrap} '
            ".evalkit-table p {max-width: 60em; margin: 0.3em 0}</style>"
            f'<div style="font-weight: bold">{above}</div>'
            f"{shown._tabulated('unsafehtml', html.escape)}"
            f'<div style="font-size: smaller">{below}{folded}</div></div>'
        )

    def to_markdown(self, *, digits: int | None = None) -> str:
        """Return a pipe table, with the notes that are printed.

        Parameters
        ----------
        digits : int, optional
            Decimal places; by default as printed. A p-value too small for them is shown as a
            bound, such as ``<0.001``. Counts and labels are never rounded.
        """
        return markdown_page(self._tabulated("pipe", markdown_text, digits), Layout.of(self._notes))

    def to_latex(self, *, digits: int | None = None) -> str:
        """Return a ``tabular`` for the booktabs package.

        The notes that are printed are typeset, and the details are comments.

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
        head = [[*map(latex_text, self.columns)]]
        return booktabs(alignment or "l", [head, body], Layout.of(self._notes))

    def _facts(self) -> dict[str, Any]:
        """What holds of the table as a whole."""
        return {}

    def to_json(self) -> str:
        """Return strict JSON: an object of ``columns``, ``rows``, ``notes`` and ``footer``.

        Each row and each note is an object. None, and a limit that is infinite, are ``null``.
        """
        columns = self._exported
        rows = [{field: _for_json(getattr(row, field)) for field in columns} for row in self._rows]
        notes = {"notes": [*map(asdict, self._notes)], "footer": self.footer}
        whole = self._facts() | {"columns": columns, "rows": rows} | notes
        return json.dumps(whole, allow_nan=False)

    def to_frame(self) -> Any:
        """Return a pandas DataFrame, with the footer in ``attrs["footer"]``."""
        import pandas as pd

        columns = list(self._exported)
        values = [[getattr(row, field) for field in columns] for row in self._rows]
        frame = pd.DataFrame(values, columns=columns)
        frame.attrs["footer"] = self.footer
        return frame
