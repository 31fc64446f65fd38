"""Describes each setting by its declaration, and warns of a public name that the manual lacks."""

import dataclasses
import inspect

from sphinx.util import logging

import ct2vec
from ct2vec import sklearn
from ct2vec._model.settings import DECLARATIONS

logger = logging.getLogger(__name__)
PUBLIC = {f"ct2vec.{name}": getattr(ct2vec, name) for name in ct2vec.__all__}
PUBLIC |= {f"ct2vec.sklearn.{name}": getattr(sklearn, name) for name in sklearn.__all__}


def describe_settings(app, kind, name, value, options, lines):
    for field in dataclasses.fields(value) if value is ct2vec.Settings else ():
        about = DECLARATIONS[field.name].help
        lines += ["", f".. attribute:: {field.name}", f"   :value: {field.default!r}", ""]
        lines += [f"   {about[0].upper()}{about[1:]}.", ""]


def hide_private_bases(app, name, value, options, bases):
    public = [base for base in bases if not base.__name__.startswith("_")] or [Exception]
    bases[:] = [
        f":class:`ct2vec.{base.__name__}`" if base.__name__ in ct2vec.__all__ else base
        for base in public
    ]


def own_members(kind):
    """The public members that ct2vec defines, whatever the class inherits from others."""
    bases = [base for base in kind.__mro__ if base.__module__.startswith("ct2vec")]
    names = {name for base in bases for name in (*vars(base), *inspect.get_annotations(base))}
    if not dataclasses.is_dataclass(kind):  # an attribute may be described as an argument
        names -= {name for base in bases for name in inspect.signature(base.__init__).parameters}
    # scikit-learn puts methods of its own on each estimator's class.
    names -= {name for name, each in vars(kind).items() if "sklearn" in type(each).__module__}
    return sorted(name for name in names if not name.startswith("_"))


def require_every_name(app, environment):
    """A member without a docstring is left off the pages, so it shows here too."""
    described = environment.domains["py"].objects
    for name, value in PUBLIC.items():
        if name not in described:
            logger.warning(f"{name} is on no page under docs/reference/python")
        elif callable(value) and not value.__doc__:
            logger.warning(f"{name} has no docstring")
        elif inspect.isclass(value):
            owners = [other for other, each in PUBLIC.items() if each in value.__mro__]
            for member in own_members(value):
                if not any(f"{owner}.{member}" in described for owner in owners):
                    logger.warning(f"{name}.{member} has no docstring")


def setup(app):
    app.connect("autodoc-process-docstring", describe_settings, priority=900)
    app.connect("autodoc-process-bases", hide_private_bases)
    app.connect("env-check-consistency", require_every_name)
