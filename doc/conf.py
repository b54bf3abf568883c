"""Sphinx settings."""

import os
from pathlib import Path

import sklearn_evalkit

os.environ["TQDM_DISABLE"] = "1"  # a progress bar would land in the gallery's output

project = "sklearn_evalkit"
release = sklearn_evalkit.__version__
extensions = [
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "matplotlib.sphinxext.plot_directive",
    "numpydoc",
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

html_theme = "pydata_sphinx_theme"
html_title = project
html_show_copyright = html_show_sourcelink = False
html_sidebars = {
    page: [] for page in ("choosing", "zhou", "other_tools", "validity", "speed", "architecture")
}
html_theme_options = {
    "header_links_before_dropdown": 6,
    "secondary_sidebar_items": [],  # printed tables need the width
}


def move_saved_files(app):
    """The gallery runs the quick start in its own folder, where it saves two files."""
    for name in ("cost_curve.png", "report.html"):
        saved = Path(app.srcdir, "examples", name)
        if saved.exists():
            saved.replace(Path(app.srcdir, "auto_examples", name))


def setup(app):
    app.connect("builder-inited", move_saved_files, priority=900)  # after the gallery has run
