"""Train, load, query, score and specialise word vectors.

The names in ``__all__`` are the public interface. Every module below this one is private.
"""

from ct2vec._errors import (
    DivergenceError,
    Error,
    InputError,
    InputWarning,
    MissingExtraError,
    OutputError,
    SettingsError,
)

__all__ = [
    "DivergenceError",
    "Error",
    "InputError",
    "InputWarning",
    "MissingExtraError",
    "OutputError",
    "SettingsError",
]
