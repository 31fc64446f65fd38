"""Takes gensim 3's keywords, and notes which keywords a constructor's caller chose."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from ct2vec._errors import SettingsError, warn

_RENAMED = {"size": "vector_size", "iter": "epochs"}

_Init = TypeVar("_Init", bound=Callable[..., None])


def noting_choices(init: _Init) -> _Init:
    """Set ``self._chosen`` to the names of the arguments that were given, and then call ``init``.

    The signature shows gensim's defaults, so the values alone cannot tell a recipe which settings
    are left to it.
    """
    names = list(inspect.signature(init).parameters)[1:]

    @wraps(init)
    def noting(self: Any, *arguments: Any, **keywords: Any) -> None:
        by_place = names[: len(arguments)]
        for old, new in _RENAMED.items():
            if old in keywords:
                if new in keywords or new in by_place:
                    raise SettingsError(f"{old} is gensim 3's name for {new}; give only {new}")
                warn(f"{old} is deprecated since gensim 4; use {new}", DeprecationWarning)
                keywords[new] = keywords.pop(old)
        self._chosen = sorted({*by_place, *keywords})
        init(self, *arguments, **keywords)

    return cast(_Init, noting)
