"""Unicode's normal forms, in linear time."""

import re
import unicodedata
from typing import Literal

# Python sorts each run of combining marks in quadratic time. No language has a run this long.
_MANY_MARKS = re.compile(r"(?:[^\w\0]|[\uff9e\uff9f]){64}")
# Unicode reserves this code point for a program's own use, and no mark is moved across it.
_BARRIER = "\ufdef"


def normal_form(form: Literal["NFC", "NFD", "NFKC"], text: str) -> str:
    barred = _MANY_MARKS.sub(rf"\g<0>{_BARRIER}", text)
    return unicodedata.normalize(form, barred).replace(_BARRIER, "")
