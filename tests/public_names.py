"""Every public function, class and member, as the reference shows them."""

import inspect

import ct2vec
from ct2vec.sklearn import TextVectorizer

TOP_LEVEL = {name: getattr(ct2vec, name) for name in ct2vec.__all__}
TOP_LEVEL["sklearn.TextVectorizer"] = TextVectorizer


def own_classes(kind):
    return [base for base in kind.__mro__ if base.__module__.startswith("ct2vec")]


def members(kind):
    """The methods and properties that ct2vec defines, whatever the class inherits from others."""
    found = {}
    for base in reversed(own_classes(kind)):
        found |= {name: value for name, value in vars(base).items() if not name.startswith("_")}
    return {
        name: getattr(kind, name)
        for name, value in found.items()
        if hasattr(value, "__get__") and hasattr(kind, name)
    }


def documented():
    """Each thing that has a docstring of its own, once, under the first name that reaches it."""
    found = {}
    for name, value in TOP_LEVEL.items():
        if callable(value):
            found.setdefault(value, name)
        for member, each in members(value).items() if inspect.isclass(value) else ():
            found.setdefault(getattr(each, "__func__", each), f"{name}.{member}")
    return {name: value for value, name in found.items()}
