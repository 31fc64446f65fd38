"""What a user's mistake raises. Each message is one line: the file, the place and the cure."""


class Error(Exception):
    """The base of every error that a user can cause and mend."""


class InputError(Error, ValueError):
    """A file or other input is missing, unreadable or not what it should be."""


class OutputError(Error, OSError):
    """A file cannot be written."""


class SettingsError(Error, ValueError):
    """An option is unknown, out of range or at odds with another."""


class DivergenceError(Error, ArithmeticError):
    """Training ran away, which a lower learning rate cures."""


class MissingExtraError(Error, ImportError):
    """An optional dependency is not installed."""


class InputWarning(UserWarning):
    """An input was read, but something in it is odd."""
