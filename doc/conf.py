"""Sphinx settings."""

import inspect
import json
import os
import re
import sys
from pathlib import Path

from docutils import nodes

import sklearn_evalkit

os.environ["TQDM_DISABLE"] = "1"  # a progress bar would land in the gallery's output

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE))

project = "sklearn_evalkit"
release = sklearn_evalkit.__version__
extensions = [
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "matplotlib.sphinxext.plot_directive",
    "numpydoc",
    "sphinx.ext.mathjax",
    "sphinx-mathjax-offline",
    "sphinx_copybutton",
    "sphinx_gallery.gen_gallery",
]
exclude_patterns = ["_build", "_templates", "examples"]
templates_path = ["_templates"]

autodoc_typehints = "none"
# scikit-learn writes these methods, with links into its own manual.
autodoc_default_options = {
    "exclude-members": "set_fit_request, set_score_request, set_split_request"
}
numpydoc_show_class_members = False


#: The page that explains a name, where another one mentions it more.
HOMES = {
    "Evaluation": "evaluation",
    "Report": "report",
    "calibration": "probabilities",
    "compare": "comparing",
    "compare_candidates": "comparing",
    "compare_subgroups": "subgroups",
    "RollingOrigin": "time",
    "evaluate": "evaluation",
    "summarize": "intervals",
}


def pages_on(name):
    """Its home in the guide, and then the pages that call it or link to it most."""
    use = rf"`~?{name}[`.(]|\b{name}[(.]\S"
    counts = {p.stem: len(re.findall(use, p.read_text("utf-8"))) for p in HERE.glob("guide/*.rst")}
    pages = sorted(
        filter(counts.get, counts), key=lambda page: (page == "method", -counts[page], page)
    )
    pages = list(dict.fromkeys([*filter(None, [HOMES.get(name)]), *pages]))[:3]
    assert pages, f"No page of the guide speaks of {name}."
    return [f"guide/{page}" for page in pages]


def takes_a_metric(name):
    public = getattr(sklearn_evalkit, name)
    arguments = inspect.signature(getattr(public, "from_evaluation", public)).parameters
    return bool({"scoring", "minimums"} & {*arguments}) or name == "get_scorer"


names = [name for name in sklearn_evalkit.__all__ if name != "CostCurveDisplay"]
autosummary_context = {
    "pages_on": {name: pages_on(name) for name in names},
    "scored": [*filter(takes_a_metric, names)],
    "pictured": [name for name in names if name.endswith("Display") or name == "CostCurve"],
}
# A block with prompts is copied without them, and without its output.
copybutton_prompt_text, copybutton_prompt_is_regexp = r">>> ?|\.\.\.(?: |$)", True
copybutton_selector = "div:not(.sphx-glr-script-out) > div.highlight > pre"
toc_object_entries_show_parents = "hide"
sphinx_gallery_conf = {
    "examples_dirs": "examples",
    "gallery_dirs": "auto_examples",
    "within_subsection_order": "NumberOfCodeLinesSortKey",
    "download_all_examples": False,
    "write_computation_times": False,
}
plot_include_source = plot_apply_rcparams = True
plot_html_show_source_link = plot_html_show_formats = False
plot_formats = [("png", 100)]
plot_rcparams = {"savefig.bbox": "tight"}

LONG_PAGES = [
    *("api", "architecture", "speed", "validity_method", "auto_examples/plot_zhou"),
    *(
        "guide/method",
        "guide/metrics",
        "guide/input",
        "generated/*.Evaluation",
        "generated/*.Table",
    ),
    *("generated/*Display", "generated/*.CostCurve"),
]
html_theme = "pydata_sphinx_theme"
html_title = project
html_show_copyright = html_show_sourcelink = False
html_sidebars = {
    page: []
    for page in (
        "choosing",
        "zhou",
        "other_tools",
        "validity",
        "validity_method",
        "speed",
        "architecture",
    )
}
html_theme_options = {
    "header_links_before_dropdown": 6,
    "show_toc_level": 2,
    # Only on long pages, since printed tables need the width.
    "secondary_sidebar_items": {page: ["page-toc"] for page in LONG_PAGES},
}


def move_saved_files(app):
    """The gallery runs the quick start in its own folder, where it saves two files."""
    for name in ("cost_curve.png", "report.html"):
        saved = Path(app.srcdir, "examples", name)
        if saved.exists():
            saved.replace(Path(app.srcdir, "auto_examples", name))


def plain_notebooks(app):
    """The gallery leaves Sphinx's roles in its notebooks. Each becomes its text, or code."""
    for path in Path(app.srcdir, "auto_examples").glob("*.ipynb"):
        notebook = json.loads(path.read_text("utf-8"))
        for cell in (each for each in notebook["cells"] if each["cell_type"] == "markdown"):
            text = re.sub(r"(?::\w+:)?`([^`<]+?)\s*<[^`>]+>`_?", r"\1", "".join(cell["source"]))
            text = re.sub(r":doc:`[./]*([^`]+)`", r"`\1` (in the manual)", text)
            text = re.sub(r"(?m)^\.\. currentmodule::.*", "", text)
            cell["source"] = [re.sub(r":\w+:`~?([^`]+)`", r"`\1`", text)]
        path.write_text(json.dumps(notebook, indent=1), "utf-8")


def link_to_built_pages(app, doctree):
    """The front page includes the README, whose links lead to the sources."""
    for link in doctree.findall(nodes.reference):
        if source := re.fullmatch(r"doc/(.*)\.rst", link.get("refuri", "")):
            link["refuri"] = f"{source[1]}.html"


def setup(app):
    app.connect("doctree-read", link_to_built_pages)
    app.connect("builder-inited", move_saved_files, priority=900)  # after the gallery has run
    app.connect("builder-inited", plain_notebooks, priority=900)
