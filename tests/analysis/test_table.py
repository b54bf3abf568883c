import dataclasses
import json
import pickle
from dataclasses import make_dataclass

import numpy as np
import pytest

import sklearn_evalkit as ek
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
    for shown in (NAME, "-0.5000000", "0.0000010", "1e3", "About"):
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
    assert r"{[}007{]} x & 0.0000010 \\" in TABLE.to_latex()
    assert r"\[007\] x" in TABLE.to_markdown()


@dataclasses.dataclass(frozen=True)
class SubgroupRow:
    subgroup: object
    n: int
    difference: float | None
    pvalue: float | None
    differs: bool | None


SUBGROUPS = Table(
    [
        SubgroupRow(0.125, 7, np.float32(-0.256), 1e-9, True),
        SubgroupRow(("a_b", 2), np.int64(1200), np.inf, 0.0449, np.False_),
        SubgroupRow(None, 35, None, None, None),
    ]
)


def test_counts_are_right_aligned_and_labels_are_not_rounded():
    assert [line.rstrip() for line in str(SUBGROUPS).splitlines()[2:5]] == [
        "0.125          7       -0.2560   <0.0001  True",
        "('a_b', 2)  1200           inf    0.0449  False",
        "(missing)     35             -         -  -",
    ]


def test_digits():
    lines = SUBGROUPS.to_latex(digits=2).splitlines()
    assert lines[0] == r"\begin{tabular}{lrrrl}"
    assert lines[4:7] == [
        r"0.125 & 7 & $-$0.26 & $<$0.01 & True \\",
        r"('a\_b', 2) & 1200 & $\infty$ & 0.04 & False \\",
        r"(missing) & 35 & - & - & - \\",
    ]
    cells = SUBGROUPS.to_markdown(digits=1).splitlines()[2].replace("|", " ").split()
    assert cells == ["0.125", "7", "-0.3", "&lt;0.1", "True"]
    with pytest.raises(ValueError, match="digits"):
        SUBGROUPS.to_markdown(digits=-1)


def test_a_target_is_rounded_only_in_a_regression():
    row = dataclasses.make_dataclass("HardRow", ["y_true"])
    assert "2.0 " in Table([row(2.0)]).to_latex(digits=3)
    assert "2.000 " in Table([row(2.0), row(0.5)]).to_latex(digits=3)


def test_no_rows():
    empty = Table([], ["Nothing."])
    assert all("Nothing." in text for text in (str(empty), empty.to_latex(), empty.to_markdown()))


@pytest.mark.parametrize(
    ("name", "escaped"),
    [("1. base", r"1\. base"), ("2) x", r"2\) x"), ("- x", r"\- x"), ("+ x", r"\+ x")],
)
def test_a_name_that_opens_a_note_starts_no_list(name, escaped):
    assert Table([], [f"{name}: failed."]).to_markdown().endswith(f"\n{escaped}: failed.")


def test_latex_joins_no_two_signs_of_a_name():
    assert r"a-{}-{}-b \textasciigrave{}c'{}' &" in Table([Row("a---b `c''", 1)]).to_latex()


def test_a_slice_is_a_table():
    assert TABLE[1:] == Table([*TABLE][1:], [TABLE.footer])
    ev = ek.Evaluation.from_test_set([0, 1] * 4, {"m": {"predict_proba": [0.2, 0.6] * 4}})
    by_subgroup = ek.summarize(ev, "accuracy", by=list("aabbccdd"))
    assert by_subgroup[::-2].columns == by_subgroup.columns
    assert by_subgroup[::-2].to_frame()["subgroup"].tolist() == ["d", "b"]
    ranks = ek.rank_models([[1, 2, 3]] * 4)
    assert ranks[1:].to_latex().count(" & ") == 3 * 2


def test_json_is_strict():
    row = make_dataclass("Row", ["label", "n", "low", "high", "groups"])
    table = Table([row('"é', np.int64(3), -np.inf, np.float32(0.5), ("a", None))], ["A note."])
    assert json.loads(table.to_json(), parse_constant=pytest.fail) == {
        "columns": ["label", "n", "low", "high", "groups"],
        "rows": [{"label": '"é', "n": 3, "low": None, "high": 0.5, "groups": ["a", None]}],
        "notes": [
            {"kind": "remark", "level": "caution", "text": "A note.", "advice": None, "models": []}
        ],
        "footer": "A note.",
    }


def test_latex_sets_greek_letters():
    row = make_dataclass("Row", ["model"])(
        "\N{GREEK SMALL LETTER LAMDA}=\N{GREEK SMALL LETTER OMEGA}"
    )
    assert r"$\lambda$=$\omega$" in Table([row]).to_latex()
