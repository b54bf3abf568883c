"""The page as a browser shows it."""

import base64
import csv
import time

import pytest
from sklearn.metrics import roc_auc_score

from tests.reporting import worlds
from tests.reporting.browser import CHROMIUM, chromium
from tests.reporting.pages import Page

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(CHROMIUM is None, reason="There is no chromium on the PATH."),
]
FIRST_COLUMN = "[...document.querySelectorAll('#scores tbody th')].map(each => each.textContent)"
#: The numbers that a line break runs through.
BROKEN_NUMBERS = """[...document.querySelectorAll('td.number')].filter(cell => {
    const range = document.createRange();
    range.selectNodeContents(cell.firstChild);
    return new Set([...range.getClientRects()].map(box => box.top)).size > 1;
}).map(cell => cell.textContent)"""


@pytest.fixture
def tab(tmp_path):
    with chromium(tmp_path / "profile") as opened:
        yield opened


@pytest.mark.parametrize("world", worlds.ALL, ids=lambda each: each.__name__)
def test_nothing_overprints_or_scrolls_sideways(world, tab, tmp_path):
    made = world()
    made.save(path := tmp_path / "report.html")
    assert Page(made).gaps == []
    for width in (390, 1280):
        tab.open(path, width)
        assert tab.faults() == {}
    tab.send("Emulation.setEmulatedMedia", media="print")
    tab.open(path, 660)  # an A4 sheet within its margins
    assert (tab.faults(), tab.value(BROKEN_NUMBERS)) == ({}, [])


def test_each_fault_would_be_seen(tab, tmp_path):
    svg = (
        "<svg xmlns='http://www.w3.org/2000/svg' width='99' height='40'><text "
        "y='20'>in</text><text y='22'>on</text></svg>"
    )
    (path := tmp_path / "bad.html").write_text(
        '<img src="no.png"><p style="width: 500px">under<b style="margin-left: -2em">over</b>'
        f'<img src="data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}">'
    )
    tab.open(path, 390)
    assert len(tab.faults()) == 5
    assert tab.faults()["text over text"] == [["over", "under"], ["on", "in"]]


def test_digging_in(tab, tmp_path):
    def press(selector):
        tab.value(f"document.querySelector('{selector}').focus() ?? 0")
        tab.send("Input.dispatchKeyEvent", type="keyDown", key="Enter", text="\r")
        tab.send("Input.dispatchKeyEvent", type="keyUp", key="Enter")

    def downloaded(name):
        for _ in range(300):
            if (tmp_path / name).exists():
                break
            time.sleep(0.1)
        return (tmp_path / name).read_text(encoding="utf-8-sig")

    worlds.with_rows().save(path := tmp_path / "report.html")
    tab.open(path, 1280)
    tab.send("Page.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path))
    score_of_b = roc_auc_score(worlds.Y, worlds.SIGNAL + 2 * worlds.NOISE[0])
    best_first = tab.value(FIRST_COLUMN)
    for expected in (best_first[::-1], best_first):
        press("#scores thead th:nth-child(2) button")
        assert tab.value(FIRST_COLUMN) == expected

    press("#scores .table .tools button:last-child")
    rows = {
        row["Model"]: row for row in csv.DictReader(downloaded("scores-table-1.csv").splitlines())
    }
    assert rows.keys() == {"'=1+1", "b"}
    assert (
        float(rows["b"]["ROC AUC low"]) < float(rows["b"]["ROC AUC"]) == pytest.approx(score_of_b)
    )

    tab.value(
        "document.addEventListener('copy', e => "
        "{ window.copied = e.clipboardData.getData('text/plain') }) ?? 0"
    )
    press("#scores .table .tools button:first-child")
    assert {
        row["Model"]: row
        for row in csv.DictReader(tab.value("copied").splitlines(), delimiter="\t")
    } == rows

    press("#scores .picture .tools button")
    assert "<svg" in downloaded("scores-figure-1.svg")


def test_without_its_script_the_page_says_the_same(tab, tmp_path):
    worlds.copies().save(path := tmp_path / "report.html")
    words = []
    for is_off in (False, True):
        tab.send("Emulation.setScriptExecutionDisabled", value=is_off)
        tab.open(path, 1280)
        words.append(tab.value("document.querySelector('main').innerText").split())
    tools = {"Copy", "Download", "CSV", "SVG"}
    assert words[0] != words[1] == [word for word in words[0] if word not in tools]
