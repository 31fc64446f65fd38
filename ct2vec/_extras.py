"""Optional dependencies, which are imported only when used."""

from collections.abc import Iterator
from contextlib import contextmanager

from ct2vec._errors import MissingExtraError


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of an extra, so that a missing one says how to install it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"this needs {error.name or extra}, which is not installed; "
            f"run pip install '.[{extra}]' in the ct2vec source folder (the extra ct2vec[{extra}])"
        ) from error
