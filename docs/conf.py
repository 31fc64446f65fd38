"""Sphinx's settings for the manual. ``make docs`` turns every warning into a failure."""

import sys
from pathlib import Path

import ct2vec

sys.path.insert(0, str(Path(__file__).parent / "extensions"))

project = "ct2vec"
release = ct2vec.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "flags", "public_api"]

# Links are written as in plain Markdown, so that the pages also read well in the repository.
myst_heading_anchors = 3
nitpicky = True
nitpick_ignore_regex = [("py:class", r"\w+(Error|Warning)|Exception"), ("py:exc", r"sklearn\..*")]
smartquotes_action = "q"  # two dashes begin a flag, and must not become one

autodoc_default_options = {"members": True}
autodoc_member_order = "bysource"
autodoc_typehints = "none"  # the aliases are private, and each docstring says what is taken
napoleon_use_rtype = False
napoleon_attr_annotations = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"ct2vec {release}"
html_show_copyright = False
html_copy_source = False
html_static_path = ["static"]
html_css_files = ["tables.css"]
