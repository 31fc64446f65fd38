"""Describes each setting by its declaration, and warns of a public name that the manual lacks."""

from sphinx.util import logging

import ct2vec
from ct2vec._model.settings import DECLARATIONS

logger = logging.getLogger(__name__)


def complete_docstring(app, kind, name, value, options, lines):
    owner, _, member = name.rpartition(".")
    if owner == "ct2vec.Settings" and member in DECLARATIONS:
        about = DECLARATIONS[member].help
        lines[:] = [f"{about[0].upper()}{about[1:]}.", ""]
    if not any(lines):
        logger.warning(f"{name} has no docstring")


def hide_private_bases(app, name, value, options, bases):
    public = [base for base in bases if not base.__name__.startswith("_")]
    bases[:] = [
        f":class:`ct2vec.{base.__name__}`" if base.__name__ in ct2vec.__all__ else base
        for base in public or [Exception]
    ]


def require_every_name(app, environment):
    described = environment.domains["py"].objects
    for name in [*ct2vec.__all__, "sklearn.TextVectorizer"]:
        if f"ct2vec.{name}" not in described:
            logger.warning(f"ct2vec.{name} is on no page under docs/reference/python")


def setup(app):
    app.connect("autodoc-process-docstring", complete_docstring)
    app.connect("autodoc-process-bases", hide_private_bases)
    app.connect("env-check-consistency", require_every_name)
