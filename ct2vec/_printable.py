"""Makes users' words and file names safe to show on a terminal."""

import unicodedata

# Controls, undecodable bytes, unassigned code points and line separators. Joiners are left alone,
# since Persian words and emoji need them.
_UNPRINTABLE = {"Cc", "Cs", "Cn", "Zl", "Zp"}


def printable(text: str) -> str:
    """``text`` with anything that a terminal would act on written as an escape."""
    return "".join(
        ascii(character)[1:-1] if unicodedata.category(character) in _UNPRINTABLE else character
        for character in text
    )
