"""ct2vec's errors that are also of the class that gensim raises, which programs may catch."""

from ct2vec._errors import InputError, SettingsError


class CorpusTypeError(InputError, TypeError):
    """The text is missing, given twice, or not made of lists of tokens."""


class NotReadyError(SettingsError, RuntimeError):
    """The model lacks the words or the matrix that a call needs."""


class UnsupportedError(SettingsError, NotImplementedError):
    """A keyword asks for what gensim does not do either."""
