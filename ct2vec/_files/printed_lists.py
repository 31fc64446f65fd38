"""Reads a list that was printed into a cell, as pandas, NumPy, R, Spark and SQL print them."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

_STRING = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_NUMBER = r"-?[0-9]++(?:\.[0-9]*+)?+(?:e[-+][0-9]++)?+"
_VALUE = rf"{_STRING}|{_NUMBER}|\.\.\.|None|nan|null|<NA>"
# NumPy prints each of its own values with its type, and an array without commas.
_ITEM = re.compile(rf"(?:np\.\w++\()?+({_VALUE})\)?+(?![^\s,])")
_ITEMS = re.compile(rf"\s*+(?:{_ITEM.pattern}[\s,]*+)*+")
_BARE = re.compile(rf"\s*+((?:{_STRING})(?=\s*+(?:,|$))|(?:\s*+[^\s,])++)")
_WRAPPED = re.compile(r"(?:array|frozenset|tensor)\((.*[\]}])(?:,\s+dtype=[^()]*)?\)", re.DOTALL)
_BRACKETS = re.compile(r"\[(.*)\]|\{(.*)\}|(?:c|set|frozenset)?\((.*)\)", re.DOTALL)


def printed_list(cell: str) -> list[Any] | None:
    """The items of ``cell``, or None if it is no list. Where a long one was cut short is ``...``.

    Between square or curly brackets, words need no quotation marks.
    """
    if not cell.endswith(("]", "}", ")")):
        return None
    if cell[0] == "[":
        try:
            return list(json.loads(cell))
        except (ValueError, RecursionError):
            pass
    wrapped = _WRAPPED.fullmatch(cell)
    if not (match := _BRACKETS.fullmatch(wrapped[1] if wrapped else cell)):
        return None
    inside = match[match.lastindex or 0]
    if _ITEMS.fullmatch(inside):
        with suppress(SyntaxError, ValueError):
            return list(map(_value, _ITEM.findall(inside)))
    if match[3] is not None or re.search(r"[\[\]{}]|['\"]\s*:", inside):
        return None
    return [word[1:-1] if re.fullmatch(_STRING, word) else word for word in _BARE.findall(inside)]


def _value(printed: str) -> Any:
    if printed[0] in "'\"" and "\\" not in printed:
        return printed[1:-1]
    if printed.lstrip("-").isdecimal():
        return int(printed)
    return None if printed[0] in "Nn<" else ast.literal_eval(printed)
