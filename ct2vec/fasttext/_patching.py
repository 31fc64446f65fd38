"""``ct2vec.patch_fasttext``, which gives ``ct2vec.fasttext`` to whoever imports fastText."""

import sys
from contextlib import ExitStack
from types import ModuleType
from typing import Any

import ct2vec.fasttext as fasttext

_MODULES = {"fasttext": fasttext, "fasttext.FastText": fasttext.FastText}
_ABSENT = object()


def patch_fasttext() -> ExitStack:
    """Make ``import fasttext`` give ``ct2vec.fasttext``, whether or not fastText is installed.

    It may be called before or after the libraries that use fastText are imported, since names that
    they have already imported are bound again. A process that is spawned, and not forked, needs
    its own call. A second call does nothing.

    Returns:
        An object whose ``close()`` undoes the patch, as the end of a ``with`` block on it does.

    Example:
        >>> with ct2vec.patch_fasttext():
        ...     import fasttext
        >>> fasttext is ct2vec.fasttext
        True
    """
    from ct2vec.fasttext._distribution import Finder  # which is slow to import

    undo = ExitStack()
    if sys.modules.get("fasttext") is fasttext:
        return undo
    ours_by_id: dict[int, object] = {}
    for name, ours in _MODULES.items():
        if theirs := sys.modules.get(name):
            ours_by_id[id(theirs)] = ours
            for key in (key for key in (*ours.__all__, "_FastText") if hasattr(ours, key)):
                if callable(value := getattr(theirs, key, None)):
                    ours_by_id[id(value)] = getattr(ours, key)
        _set(sys.modules, name, ours, undo)
    for name, module in list(sys.modules.items()) if ours_by_id else ():
        if isinstance(module, ModuleType) and not name.startswith("fasttext"):
            # Not through vars(), which would make a lazily imported module load.
            names = object.__getattribute__(module, "__dict__")
            for key in [key for key, value in list(names.items()) if id(value) in ours_by_id]:
                _set(names, key, ours_by_id[id(names[key])], undo)
    sys.meta_path.append(finder := Finder())
    undo.callback(sys.meta_path.remove, finder)
    return undo


def _set(names: dict[str, Any], key: str, value: object, undo: ExitStack) -> None:
    if (before := names.get(key, _ABSENT)) is _ABSENT:
        undo.callback(names.pop, key, None)
    else:
        undo.callback(names.__setitem__, key, before)
    names[key] = value
