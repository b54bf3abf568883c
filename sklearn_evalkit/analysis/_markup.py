"""Users' text, kept as text in LaTeX and Markdown."""

import html
import re
import textwrap
from collections.abc import Iterable

from ._layout import Layout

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
#: LaTeX would break a line after its hyphen.
_NEGATIVE = re.compile(r"(?<![\w}])[\d.]*e?-\d[\d.]*(e[-+]\d+)?")


def latex_text(text: str) -> str:
    escaped = " ".join(text.split()).translate(_LATEX)
    return re.sub(r"([-',])(?=\1)", r"\1{}", escaped)  # two of these would be set as one sign


def latex_number(text: str) -> str:
    return re.sub(r"^([-<])(?=.)", r"$\1$", text).replace("inf", r"$\infty$")


def booktabs(alignment: str, blocks: list[list[list[str]]], layout: Layout) -> str:
    """With a rule between the blocks of rows. Details are comments, and the other notes are set."""

    def across(paragraphs: Iterable[str], size: str) -> list[str]:
        cell = rf"\multicolumn{{{len(alignment)}}}{{p{{0.7\linewidth}}}}"
        texts = (_NEGATIVE.sub(r"\\mbox{\g<0>}", latex_text(each)) for each in paragraphs)
        return [rf"{cell}{{{size} {text}}} \\" for text in texts]

    body = "\n\\midrule\n".join(
        "\n".join(" & ".join(row) + r" \\" for row in block) for block in blocks
    )
    comments = [line for each in layout.details for line in textwrap.wrap(latex_text(each), 96)]
    return "\n".join(
        [
            rf"\begin{{tabular}}{{{alignment}}}",
            *across(layout.above, r"\small"),
            r"\toprule",
            body,
            r"\bottomrule",
            *across(layout.below, r"\footnotesize"),
            r"\end{tabular}",
            *(f"% {line}" for line in comments),
        ]
    )


def markdown_page(table: str, layout: Layout) -> str:
    above, below = ([*map(markdown_paragraph, each)] for each in (layout.above, layout.below))
    return "\n\n".join([*above, table, *below])


def markdown_text(text: str) -> str:
    escaped = re.sub(r"([\\`*_\[\]|$~#^])", r"\\\1", " ".join(text.split()))
    return html.escape(escaped, quote=False)


def markdown_paragraph(text: str) -> str:
    """It may open with a name such as "1. baseline", which would start a list."""
    return re.sub(r"^(\w+(?=[.)] )|(?=[-+:(]))", r"\1\\", markdown_text(text))
