"""gensim's keywords that ct2vec lacks: refused by name, since ignoring one would mislead."""

from ct2vec._errors import SettingsError


def refuse(keyword: str, value: object, cure: str, *, allowed: object = None) -> None:
    """Raise unless ``value`` is the one that asks for nothing."""
    if value is not allowed and value != allowed:
        raise SettingsError(f"ct2vec does not support {keyword}={value!r}; {cure}")


def check_row_count(keyword: str, value: int | None) -> None:
    """A negative number of rows would slice from the wrong end."""
    if value is not None and value < 0:
        raise SettingsError(f"{keyword} is {value}; give a number of rows, or None for all")
