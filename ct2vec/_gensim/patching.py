"""``ct2vec.patch_gensim``, which gives ct2vec's classes to whoever asks gensim for its own."""

import copyreg
import importlib
import operator
import sys
from contextlib import ExitStack
from functools import partial
from types import ModuleType
from typing import Any

from ct2vec._errors import Error
from ct2vec._extras import needs_extra
from ct2vec._files.reading import peek
from ct2vec._gensim import facebook_files
from ct2vec._gensim.doc2vec import Doc2Vec
from ct2vec._gensim.exchange import gensim_class
from ct2vec._gensim.fasttext import FastText
from ct2vec._gensim.fasttext_vectors import FastTextKeyedVectors
from ct2vec._gensim.word2vec import Word2Vec
from ct2vec._storage.container import Container
from ct2vec._storage.tensors import is_safetensors
from ct2vec._vectors.formats import inspect_vectors
from ct2vec._vectors.keyed_vectors import KeyedVectors

# Our class or function for each of gensim's, by its module in ``gensim.models`` and its name.
REPLACED: dict[tuple[str, str], Any] = {
    ("word2vec", "Word2Vec"): Word2Vec,
    ("doc2vec", "Doc2Vec"): Doc2Vec,
    ("fasttext", "FastText"): FastText,
    ("fasttext", "load_facebook_model"): facebook_files.load_facebook_model,
    ("fasttext", "load_facebook_vectors"): facebook_files.load_facebook_vectors,
    ("fasttext", "save_facebook_model"): facebook_files.save_facebook_model,
}


def patch_gensim() -> ExitStack:
    """Put ct2vec's ``Word2Vec``, ``FastText`` and ``Doc2Vec`` in the place of gensim's.

    It may be called before or after libraries that use them are imported. Names that those have
    imported are bound again, and their subclasses get the new base. The three functions for
    fastText's files are replaced too. A second call does nothing.

    While the patch lasts, ``load`` hands a file that gensim saved to gensim, which unpickles it.

    Returns:
        An object whose ``close()`` undoes the patch, as the end of a ``with`` block on it does.

    Raises:
        MissingExtraError: gensim is not installed.

    Example:
        >>> with ct2vec.patch_gensim():
        ...     gensim.models.Word2Vec is ct2vec.Word2Vec
        True
    """
    with needs_extra("bench"):
        from gensim.utils import SaveLoad

    with ExitStack() as undo:
        for (module, name), ours in REPLACED.items():
            theirs = gensim_class(module, name)
            home = sys.modules[theirs.__module__]
            if isinstance(getattr(type(home), name, None), property):
                return ExitStack()
            _answer_with(ours, home, name, undo)
            _rebind(theirs, ours, undo)
            if isinstance(theirs, type):
                _rebase(theirs, ours, undo)
                _set(ours, "_stands_for", theirs, undo)
                _set(ours, "load", _loader(theirs, ours), undo)
                copyreg.pickle(theirs, _reduce_gensims)
                undo.callback(copyreg.dispatch_table.pop, theirs)
        _set(Word2Vec, "__getattr__", _gensims_internal, undo)
        _set(SaveLoad, "load", _loader(SaveLoad, KeyedVectors), undo)
        for module, ours in (("keyedvectors", KeyedVectors), ("fasttext", FastTextKeyedVectors)):
            theirs = gensim_class(module, ours.__name__)
            _set(ours, "__bases__", (*ours.__bases__, theirs), undo)
        return undo.pop_all()


def _is_gensims(module_name: str) -> bool:
    """Whether the module's own code needs gensim's true classes."""
    return module_name.startswith("gensim.models.")


def _set(owner: Any, name: str, value: object, undo: ExitStack) -> None:
    if name in vars(owner) or name in ("__bases__", "__class__"):
        undo.callback(setattr, owner, name, vars(owner).get(name) or getattr(owner, name))
    else:
        undo.callback(delattr, owner, name)
    setattr(owner, name, value)


def _answer_with(ours: object, home: ModuleType, name: str, undo: ExitStack) -> None:
    """Change what the module answers, and leave the global that its own code reads.

    That code says ``super(Word2Vec, self)``, which Doc2Vec and FastText run too. ``gensim.utils``
    also gets the true class, since it pickles gensim's models, and a pickle finds a class by name.
    """

    def answer(module: ModuleType) -> Any:
        is_pickling = sys._getframe(1).f_globals.get("__name__") == "gensim.utils"
        return vars(module)[name] if is_pickling else ours

    _set(home, "__class__", type("Patched", (type(home),), {name: property(answer)}), undo)


def _rebind(theirs: object, ours: object, undo: ExitStack) -> None:
    for module_name, module in list(sys.modules.items()):
        if isinstance(module, ModuleType):
            # Not through vars(), which would make a lazily imported module load.
            names = object.__getattribute__(module, "__dict__")
            if not _is_gensims(module_name):
                for name in [name for name, value in list(names.items()) if value is theirs]:
                    undo.callback(names.__setitem__, name, theirs)
                    names[name] = ours


def _rebase(theirs: type, ours: type, undo: ExitStack) -> None:
    subclasses: list[type] = theirs.__subclasses__()
    for subclass in subclasses:
        if not _is_gensims(subclass.__module__):
            bases = tuple(ours if base is theirs else base for base in subclass.__bases__)
            _set(subclass, "__bases__", bases, undo)


def _loader(theirs: Any, ours: Any) -> Any:
    """A ``load`` for either class, which gives each file to the side that saved it."""
    unpickle, open_ours = theirs.load.__func__, ours.load.__func__

    def load(cls: type, fname: Any, *arguments: Any, **keywords: Any) -> Any:
        # As from a pickle, the file decides the class. gensim takes no open file.
        saved = ours if hasattr(fname, "read") else _class_saved_in(fname)
        if saved is None:
            return unpickle(cls if theirs in cls.__mro__ else theirs, fname, *arguments, **keywords)
        if ours is KeyedVectors:
            return saved.load(fname, *arguments, **keywords)
        kind = saved if cls in saved.__mro__ else cls
        return open_ours(kind, fname, *arguments, **keywords)

    return classmethod(load)


def _class_saved_in(path: Any) -> Any:
    """None unless ct2vec saved the file."""
    try:
        if not is_safetensors(peek(path)):
            return None
    except Error:
        return None  # gensim has its own way to say what is wrong
    file, _ = inspect_vectors(path, limit=1, verify=False)
    if isinstance(file.source, Container) and "settings" in file.source.tensors:
        if "tags.vectors" in file.source.tensors:
            return Doc2Vec
        return FastText if file.subwords else Word2Vec
    return FastTextKeyedVectors if file.subwords else KeyedVectors


def _gensims_internal(model: Word2Vec, name: str) -> Any:
    if name not in ("cum_table", "random", "seeded_vector"):
        raise AttributeError(f"{type(model).__name__!r} object has no attribute {name!r}")
    return getattr(model.to_gensim(), name)


class _Call:
    """Is pickled as a call, and so is unpickled as the result of that."""

    def __init__(self, function: Any, *arguments: Any) -> None:
        self._call = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self._call


class _Factory(partial[Any]):
    """Makes an empty object of gensim's true class, which its name no longer leads to."""

    def __reduce__(self) -> tuple[Any, ...]:
        (kind,) = self.args
        names = _Call(vars, _Call(importlib.import_module, kind.__module__))
        # Only Python's own functions are named, so the pickle opens without ct2vec too.
        return partial, (self.func, _Call(operator.getitem, names, kind.__name__))


def _reduce_gensims(model: Any) -> tuple[Any, ...]:
    return _Factory(copyreg.__newobj__, type(model)), (), vars(model)  # type: ignore[attr-defined]
