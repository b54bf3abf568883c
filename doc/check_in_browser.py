"""Open the built manual in Chromium with no network: ``python -m doc.check_in_browser``."""

import json
import re
import tempfile
import time
from pathlib import Path

from tests.reporting.browser import chromium

BUILT = Path(__file__).with_name("_build") / "html"
TERMS = [
    *("性能度量", "评估方法", "偏差与方差", "召回率", "准确率"),
    *("t检验", "ROC曲线", "k折交叉验证", "西瓜书"),
    *("方差", "偏差", "调参", "检验", "代价", "阈值", "误差", "模型选择", "测试误差", "假反例"),
]
UNDRAWN = """[...document.querySelectorAll('.math')].filter(
    each => !each.querySelector('mjx-container') || each.querySelector('mjx-merror')).length"""
RECORD_COPIES = """document.addEventListener('copy', () => {
    window.copied = document.activeElement.value ?? String(getSelection()) }) ?? 0"""


def wait_until(tab, condition, what):
    for _ in range(300):
        if tab.value(f"Boolean({condition})"):
            return
        time.sleep(0.1)
    raise SystemExit(f"In the built manual, {what}.")


def check_formulas(tab):
    pages = [page for page in BUILT.rglob("*.html") if 'class="math' in page.read_text("utf-8")]
    assert pages
    for page in pages:
        tab.open(page, 1280)
        wait_until(tab, f"{UNDRAWN} == 0", f"a formula of {page.name} is not drawn")
        urls = [each["request"]["url"] for each in tab.seen("Network.requestWillBeSent")]
        assert [url for url in urls if url.startswith("http")] == [], page


def check_search(tab):
    for term in TERMS:
        tab.open(BUILT / "search.html", 1280, f"?q={term}")
        found = "document.querySelector('ul.search a[href^=zhou]')"
        wait_until(tab, found, f"a search for {term} does not find Zhou's chapter")
    tab.open(BUILT / "search.html", 1280, "?q=csv")
    first = "document.querySelector('ul.search a')?.href.includes('guide/predictions')"
    wait_until(tab, first, "a search for csv does not find the page on files first")


def check_notebooks(_):
    paths = list(BUILT.glob("_downloads/*/*.ipynb"))
    assert paths
    for path in paths:
        cells = json.loads(path.read_text("utf-8"))["cells"]
        text = "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
        assert re.findall(r":\w+:`.*|^\s*\.\. .*|.*>`_", text, re.M) == [], path


def check_copying(tab):
    for page in ("index.html", "guide/evaluation.html"):
        tab.open(BUILT / page, 1280)
        wait_until(tab, "document.querySelector('.copybtn')", f"{page} has no copy button")
        tab.value(RECORD_COPIES)
        press = "document.querySelector('.copybtn').click()"
        tab.send("Runtime.evaluate", expression=press, userGesture=True)
        code = tab.value("window.copied")
        assert "evaluate(" in code
        compile(code, page, "exec")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        chromium(profile) as opened,
    ):
        opened.send("Network.setBlockedURLs", urls=["http://*", "https://*"])
        for check in (check_formulas, check_search, check_notebooks, check_copying):
            check(opened)
