import dataclasses
import pickle

import pytest

from sklearn_evalkit import Table


@dataclasses.dataclass(frozen=True)
class Row:
    model: str
    score: float | None


NAME = "<b>a_b & $c$ | 模型"
TABLE = Table([Row(NAME, -0.5), Row("[007]\nx", 1e-6), Row("1e3", None)], [f"About {NAME}."])


def test_is_a_sequence_of_rows():
    assert (len(TABLE), TABLE[-1].model, TABLE.columns) == (3, "1e3", ("model", "score"))
    assert len({TABLE, pickle.loads(pickle.dumps(TABLE))}) == 1
    frame = TABLE.to_frame()
    assert (frame["model"][0], frame["score"][0], frame.attrs["footer"]) == (
        NAME,
        -0.5,
        TABLE.footer,
    )


def test_text():
    for shown in (NAME, "-0.5000", "1.00e-06", "1e3", "About"):
        assert shown in str(TABLE)


@pytest.mark.parametrize(
    ("render", "escaped"),
    [
        (Table._repr_html_, "&lt;b&gt;a_b &amp; $c$ | 模型"),
        (Table.to_markdown, r"&lt;b&gt;a\_b &amp; \$c\$ \| 模型"),
        (Table.to_latex, r"\textless{}b\textgreater{}a\_b \& \$c\$ \textbar{} 模型"),
    ],
)
def test_names_stay_text_in_rows_and_footer(render, escaped):
    assert render(TABLE).count(escaped) == 2
    assert "<b>" not in render(TABLE)


def test_a_name_cannot_break_a_row():
    assert r"{[}007{]} x & 1.00e-06 \\" in TABLE.to_latex()
    assert r"\[007\] x" in TABLE.to_markdown()
