"""Mends strings that hold half a surrogate pair, as an emoji does that was cut in two."""

import re
from typing import Any

from ct2vec._errors import warn

_HALF = re.compile("[\ud800-\udfff]")
_ESCAPED_BYTE = re.compile("(?<![\ud800-\udbff])[\udc80-\udcff]")


def holds_bytes(text: str) -> bool:
    """Whether ``text`` has the halves that stand for bytes which Python could not decode."""
    return bool(_ESCAPED_BYTE.search(text))


class Mender:
    """Replaces each half by U+FFFD, and warns of the first in a source."""

    def __init__(self) -> None:
        self._has_warned = False

    def mended(self, value: Any, place: str) -> Any:
        """``value`` is a string, or anything that JSON holds."""
        if isinstance(value, list):
            return [self.mended(each, place) for each in value]
        if isinstance(value, dict):
            return dict(self.mended([list(item) for item in value.items()], place))
        if not isinstance(value, str) or not _HALF.search(value):
            return value
        whole = value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if not self._has_warned and "\ufffd" in whole:
            self._has_warned = True
            warn(f"{place} has half a surrogate pair; each such half was replaced by U+FFFD")
        return whole
