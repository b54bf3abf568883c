"""The README's example in a real kernel."""

import re
import textwrap

import nbformat
import pytest
from nbclient import NotebookClient

from tests.helpers import HERE

pytestmark = pytest.mark.slow

README = (HERE.parent / "README.rst").read_text("utf-8")
EXAMPLE = textwrap.dedent(README.partition(".. code:: python")[2].partition('.save("')[0])
CELLS = {
    "slow": "from sklearn_evalkit import _progress; _progress.SECONDS_BEFORE_PROGRESS = 0",
    "readme": EXAMPLE,
    "plot": "import matplotlib.pyplot as plt; plt.plot([1, 2]);",
    "open figure": "plt.plot([2, 1]); report(ev);",
    "long table": "summarize(ev.select('lda'), 'accuracy', by=[str(i % 70) for i in range(442)])",
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Each cell's saved outputs, and all that was shown while they ran."""
    cells, shown = [*map(nbformat.v4.new_code_cell, CELLS.values())], []

    class Client(NotebookClient):
        def process_message(self, msg, *rest):
            shown.append(msg["content"].get("data", {}).get("text/plain", ""))
            return super().process_message(msg, *rest)

    with pytest.MonkeyPatch.context() as patch:
        for name in ("MPLBACKEND", "TQDM_DISABLE"):
            patch.delenv(name, raising=False)
        patch.setenv("IPYTHONDIR", str(tmp_path_factory.mktemp("ipython")))
        Client(nbformat.v4.new_notebook(cells=cells), timeout=300).execute()
    return {name: cell.outputs for name, cell in zip(CELLS, cells, strict=True)}, shown


def data(outputs, kind):
    return [each.data[kind] for each in outputs if kind in each.get("data", {})]


@pytest.mark.parametrize("cell", ["plot", "open figure"])
def test_the_user_s_plot_shows_and_none_of_the_report_s(run, cell):
    assert len(data(run[0][cell], "image/png")) == 1
    assert not data(run[0]["readme"], "image/png")


def test_the_opening_stands_outside_the_frame(run):
    (page,) = data(run[0]["readme"], "text/html")
    outside, n_frames = re.subn("<iframe.*</iframe>", "", page, flags=re.DOTALL)
    assert n_frames == 1
    assert "lda is better than tree" in outside


def test_a_bar_was_shown_and_none_is_left(run):
    outputs, shown = run
    assert any(text.startswith("evaluate:") for text in shown)
    saved = [each for of_cell in outputs.values() for each in of_cell]
    assert all(each.data for each in saved if "data" in each)  # nbconvert warns of an empty one
    assert not [each for each in saved if each.get("name") == "stderr"]
    assert not [text for text in data(saved, "text/plain") if "it/s" in text or "s/it" in text]


@pytest.mark.parametrize("kind", ["text/html", "text/plain"])
def test_a_long_table_is_shortened(run, kind):
    (text,) = data(run[0]["long table"], kind)
    assert "The first 30 of 70 rows" in text
    assert text.count("influence t") == 30
