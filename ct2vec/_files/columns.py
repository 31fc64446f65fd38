"""The ``columns`` option, which says what a table's columns hold, and what headings say of it."""

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from ct2vec._errors import InputError, SettingsError, option
from ct2vec._files.paths import StrPath, resolve_path
from ct2vec._files.table import Row, Table
from ct2vec._normal_forms import normal_form

# For one file, "word,word,skip,score" or "score=rating_mean". For several, one such for each path.
Columns = str | Sequence[str] | Mapping[Any, str | Sequence[str]] | None

SKIP = "skip"
PART_OF_SPEECH = re.compile(r"noun|verb|adj(ective)?|adv(erb)?|[nvajrs]", re.IGNORECASE)
# Headings, as ``heading`` gives them, that mean the same in every kind of table.
WORD_HEADING = re.compile(r"((first|second|other|head) ?)?(word|term)|lemma")
UNUSED_HEADING = re.compile(
    r"(\w+ )?id|no|number|index|row|unnamed|pos|part of speech|note|comment|example|definition|"
)

_MARK = re.compile(r"((?<!\d)\d|(?<![a-z])[a-e])$")
_AND_SO_ON = "..."
_OPTION = option("columns")


def heading(cell: str) -> str:
    """A heading without its case, its number and its plural: "Synonyms_2" is "synonym"."""
    words = re.findall(r"[^\W\d_]+", normal_form("NFKC", cell).lower().replace("(s)", ""))
    return re.sub(r"(?<!alia)(?<!po)(?<=\w[^s])s$| [a-e]$", "", " ".join(words))


@dataclass(frozen=True)
class Naming:
    """What a user says of one table: a role for each column in turn, or for each heading."""

    roles: tuple[str, ...]
    headings: tuple[str, ...] = ()
    repeats: bool = False
    """Whether the last role is that of all later columns too."""

    @classmethod
    def of(cls, given: object) -> Self:
        items = given.split(",") if isinstance(given, str) else given
        if not isinstance(items, Sequence) or not all(isinstance(item, str) for item in items):
            raise SettingsError(f"{_OPTION} takes text such as 'word,word,score', not {given!r}")
        parts = [[part.strip() for part in item.split("=", 1)] for item in items]
        if repeats := parts[-1:] == [[_AND_SO_ON]]:
            parts.pop()
        if len(set(map(len, parts))) != 1 or (repeats and len(parts[0]) == 2):
            raise SettingsError(
                f"{_OPTION} is {given!r}; give either each column's role in turn, as in "
                "word,word,score, or roles with headings, as in score=mean"
            )
        roles = tuple(part[0].lower() or SKIP for part in parts)
        return cls(roles, tuple(part[1] for part in parts if len(part) == 2), repeats)

    def check(self, name: str, known: Collection[str]) -> None:
        for role in self.roles:
            if role not in (*known, SKIP):
                raise SettingsError(
                    f"{_OPTION} gives {name} the role {role!r}; "
                    f"choose from {', '.join(known)}, {SKIP}"
                )

    def locate(self, table: Table, known: Collection[str]) -> dict[int, str]:
        """The role of each column that is named. With headings, ``table`` then starts at them."""
        self.check(table.name, known)
        if not self.headings:
            width = max(len(row.cells) for row in table.first)
            if any(role != SKIP for role in self.roles[width:]):
                raise InputError(
                    f"{_OPTION} names {len(self.roles)} columns, but {table.name} has {width}"
                )
            return dict(enumerate(self.roles + self.roles[-1:] * self.repeats * width))
        wanted = dict(zip(map(str.casefold, self.headings), self.roles, strict=True))
        for at, row in enumerate(table.first):
            cells = [cell.casefold() for cell in row.cells]
            if wanted.keys() <= set(cells):
                del table.first[:at]
                return {n: wanted[cell] for n, cell in enumerate(cells) if cell in wanted}
        table.drop_title()
        raise table.error(table.first[0], f"a header with {', '.join(map(repr, self.headings))}")


def with_role(roles: Mapping[int, str], role: str) -> list[int]:
    return sorted(column for column, each in roles.items() if each == role)


def as_numbered(columns: list[int], header: Row | None) -> list[int]:
    """``columns`` in the order of their headings, if each ends in a digit or a lone letter."""
    marks = [_MARK.search(header.cell(column).lower()) if header else None for column in columns]
    found = [mark[1] for mark in marks if mark]
    if len(found) < len(columns):
        return columns
    return [column for _, column in sorted(zip(found, columns, strict=True))]


def overruled(read: Mapping[int, str], named: Mapping[int, str]) -> dict[int, str]:
    """The roles that headings give, less those which the user gave to other columns."""
    taken = set(named.values()) - {SKIP}
    return {column: SKIP if role in taken else role for column, role in read.items()} | dict(named)


def namings(columns: Columns, groups: Iterable[Sequence[StrPath]]) -> dict[str, Naming]:
    """The naming of each path that has one. The files of a group, or a folder, are alike."""
    if columns is None:
        return {}
    listed = [list(map(resolve_path, group)) for group in groups]
    paths = [path for group in listed for path in group]
    if not paths:
        raise SettingsError(f"{_OPTION} has no effect without a file to read")
    if not isinstance(columns, Mapping):
        if len(listed) > 1:
            raise SettingsError(
                f"there are several files, so {_OPTION} must say which it means, as "
                f"'{paths[0]}:ROLES' in a command or {{{paths[0]!r}: 'ROLES'}} in Python"
            )
        return dict.fromkeys(paths, Naming.of(columns))
    found: dict[str, Naming] = {}
    for key, given in columns.items():
        place = os.path.abspath(resolve_path(key))
        same = [p for p in paths if place in map(os.path.abspath, (p, os.path.dirname(p) or p))]
        if not same:
            raise SettingsError(
                f"{_OPTION} names the file {os.fspath(key)!r}, which is not among "
                f"{', '.join(paths)}"
            )
        found |= dict.fromkeys(same, Naming.of(given))
    return found


def columns_from_flags(values: Sequence[str]) -> Columns:
    """The keyword's value for a flag that was given once as ``ROLES``, or as ``FILE:ROLES``."""
    parts = [value.rpartition(":") for value in values]
    if len(parts) == 1 and not parts[0][0]:
        return values[0]
    by_file = {path: roles for path, _, roles in parts if path}
    if len(by_file) < len(parts):
        raise SettingsError(f"give {_OPTION} once for each file, as FILE:ROLES")
    return by_file or None
