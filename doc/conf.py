"""Sphinx settings."""

import os

import sklearn_evalkit

os.environ["TQDM_DISABLE"] = "1"  # a progress bar would land in the gallery's output

project = "sklearn_evalkit"
release = sklearn_evalkit.__version__
extensions = [
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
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
