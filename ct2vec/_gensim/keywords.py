"""Notes which keywords a constructor's caller chose."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

_Init = TypeVar("_Init", bound=Callable[..., None])


def noting_choices(init: _Init) -> _Init:
    """Set ``self._chosen`` to the names of the arguments that were given, and then call ``init``.

    The signature shows gensim's defaults, so the values alone cannot tell a recipe which settings
    are left to it.
    """
    names = list(inspect.signature(init).parameters)[1:]

    @wraps(init)
    def noting(self: Any, *arguments: Any, **keywords: Any) -> None:
        self._chosen = sorted({*names[: len(arguments)], *keywords})
        init(self, *arguments, **keywords)

    return cast(_Init, noting)
