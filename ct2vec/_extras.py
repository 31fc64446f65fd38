"""Optional dependencies, which are imported only when used."""

from collections.abc import Iterator
from contextlib import contextmanager

from ct2vec._errors import MissingExtraError


@contextmanager
def needs_extra(extra: str, remedy: str = "install its packages again") -> Iterator[None]:
    """Wrap the imports of an extra. ``remedy`` is for one that is installed but will not load."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"this needs {error.name or extra}, which is not installed; "
            f"run pip install '.[{extra}]' in the ct2vec source folder (the extra ct2vec[{extra}])"
        ) from error
    except (ImportError, OSError, RuntimeError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise MissingExtraError(f"cannot load ct2vec[{extra}] ({cause}); {remedy}") from error
