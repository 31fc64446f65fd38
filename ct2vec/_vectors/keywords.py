"""gensim's keywords and names that ct2vec lacks: refused by name, with what to use instead."""

from collections.abc import Mapping

from ct2vec._errors import SettingsError


def refuse(keyword: str, value: object, advice: str, *, allowed: object = None) -> None:
    """Raise unless ``value`` is the one that asks for nothing."""
    if value is not allowed and value != allowed:
        raise SettingsError(f"ct2vec does not support {keyword}={value!r}; {advice}")


def asks_to_map(mmap: object) -> bool:
    """gensim's ``mmap``. To copy on writing, which is ``"c"``, gives what a copy does."""
    if mmap not in ("r", "c"):
        refuse("mmap", mmap, "use 'r' to share the file, or None for a copy to change")
    return mmap == "r"


def no_attribute(owner: str, name: str, advice: Mapping[str, str]) -> AttributeError:
    """What a ``__getattr__`` raises. Type checkers must not see one, or any name would pass."""
    hint = f"; {advice[name]}" if name in advice else ""
    return AttributeError(f"{owner} has no attribute {name!r}{hint}")


def check_row_count(keyword: str, value: int | None) -> None:
    """A negative number of rows would slice from the wrong end."""
    if value is not None and value < 0:
        raise SettingsError(f"{keyword} is {value}; give a number of rows, or None for all")
