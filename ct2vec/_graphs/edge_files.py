"""Reads edge lists as people and programs save them."""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from statistics import mode
from typing import Any

from ct2vec._corpus.text_files import unchanging
from ct2vec._errors import InputError, option, warn
from ct2vec._files import StrPath, display_name
from ct2vec._files import table as tables
from ct2vec._files.reading import format_suffix
from ct2vec._files.records import JSON_SUFFIXES, PARQUET_SUFFIXES, read_records
from ct2vec._files.table import Lines, Table, Tally, open_lines
from ct2vec._graphs.columns import NAME_THE_NODES, EdgeColumns, are_usual_headings
from ct2vec._graphs.graph import EdgeCollector, Edges, Row, number_in

_SAMPLE_LINES = 2000
_COMMENT = re.compile(r"[#%]+(\s|$)|%%")
_REMARK_AFTER_NUMBERS = re.compile(r"([-+\d.eE\s,;|]+?)\s+#.*")
# networkx writes an edge's attributes after its nodes, as Python prints a dict.
_ATTRIBUTES = re.compile(r"(.+?)[\s,;|](\{('.*)?\})\s*")
# 1,250 may be a thousand and more, so it is not taken for a decimal.
_DECIMAL_COMMA = re.compile(r"(?![1-9]\d{0,2},\d{3}$)-?\d+,\d+([eE][-+]?\d+)?")
_OTHER_FORMATS = re.compile(r"(?i)\*vertices\b|graph\s*(\[|$)|(strict )?(di)?graph\b.*\{|<\?xml")


def read_edges(
    paths: Sequence[StrPath], columns: EdgeColumns, encoding: str, separator: str | None
) -> Edges:
    collector = EdgeCollector()
    for path in paths:
        with unchanging(path):
            if format_suffix(path) in (*PARQUET_SUFFIXES, *JSON_SUFFIXES):
                _add_records(collector, path, columns, encoding)
                continue
            with open_lines(path, encoding) as lines:
                edges = _EdgeList(display_name(path), lines, columns, encoding, separator)
                collector.add(f"{edges.name}, line", edges.rows(), has_weights=edges.has_weights)
    return collector.edges(reads_digits=True)


def _add_records(
    collector: EdgeCollector, path: StrPath, columns: EdgeColumns, encoding: str
) -> None:
    for first in islice(read_records(path, [], encoding, whole=True), 1):
        headings, cells = list(first.fields or ()), list((first.fields or {}).values())
        places = columns.places(display_name(path), headings, cells, is_headed=True)
        records = read_records(path, [headings[at] for at in places if at is not None], encoding)
        rows = ((number, cells[0], cells[1], cells[-1]) for _, number, cells, _ in records)
        collector.add(first.origin, rows, has_weights=places[2] is not None)


class _EdgeList:
    """One delimited file. Its first lines decide what its columns are."""

    def __init__(
        self, name: str, lines: Lines, columns: EdgeColumns, encoding: str, separator: str | None
    ) -> None:
        self.name = name
        head = list(islice(lines, _SAMPLE_LINES))
        texts = [line for _, line in head if line.strip() and not _COMMENT.match(line.lstrip())]
        if any(map(_OTHER_FORMATS.match, texts[:2])):
            raise InputError(
                f"{name} is not a list of edges; read it with networkx, and give ct2vec.Walks "
                "that graph or save it with write_edgelist"
            )
        lines = self._without_comments(chain(head, lines), texts)
        if head and head[0][1].startswith("%%MatrixMarket"):
            next(lines, None)  # the matrix's size
        if texts and all(map(_ATTRIBUTES.fullmatch, texts[:-1] or texts)):
            lines, columns = _attributes_as_cells(name, lines, columns), EdgeColumns()
        self._table = table = Table(name, lines, encoding, separator, words=2)
        table.check()
        self._width = mode(len(row.cells) for row in table.first)
        header = self._header(columns)
        if header is None:
            self._width = max(self._width, len(table.first[0].cells))
            headings = [str(number + 1) for number in range(self._width)]
        else:
            headings, self._width = header.cells, len(header.cells)
        spelled = {keyword: str(column) for keyword, column in columns.named.items()}
        self._places = EdgeColumns(**spelled, weighted=columns.weighted).places(
            name, headings, table.first[0].cells if table.first else (), is_headed=bool(header)
        )
        self.has_weights = self._places[2] is not None

    def rows(self) -> Iterator[Row]:
        (source, target, weight), width = self._places, self._width
        for row in self._table:
            cells = row.cells
            if len(cells) != width or row.is_broken:
                cells = self._mended(row)
            if weight is None:
                yield row.line, cells[source], cells[target], None
                continue
            cell = cells[weight]
            if "," in cell and _DECIMAL_COMMA.fullmatch(cell):
                cell = cell.replace(",", ".")
            yield row.line, cells[source], cells[target], cell

    def _mended(self, row: tables.Row) -> list[str]:
        if row.is_broken:
            raise self._table.error(row, "each quotation mark to be closed, or doubled in its cell")
        if len(row.cells) > self._width:
            expected = f"{self._width} cells, as in the other rows, with one edge on each line"
            raise self._table.error(row, expected)
        return list(map(row.cell, range(self._width)))

    def _without_comments(self, lines: Lines, sample: list[str]) -> Lines:
        """A word that starts with a mark is a node only in a graph that has such tags."""
        is_tag = re.compile(r'[^#%].*[\s,;|]"?#\w|#\w').match
        tagged = [line for line in sample if is_tag(line) and not _REMARK_AFTER_NUMBERS.match(line)]
        has_tags = any(line[0] != "#" for line in tagged) or 2 * len(tagged) > len(sample) + 2
        is_numeric = 2 * sum(line.lstrip()[0].isdigit() for line in sample) > len(sample)
        doubtful = Tally(self.name, "took lines for comments", "put a node's name in quotes")
        has_begun = False
        for number, line in lines:
            if "#" in line or "%" in line:
                text = line.lstrip()
                if not has_begun and text[0] in "#%" and _is_header_in_comment(text, sample):
                    line = text.lstrip("#% ")
                elif _COMMENT.match(text):
                    continue
                elif text[0] in "#%" and not has_tags:
                    if has_begun and not is_numeric:
                        doubtful.add(number, text)
                    continue
                elif remarked := _REMARK_AFTER_NUMBERS.fullmatch(line):
                    line = line if has_tags else remarked[1]
            if has_begun := has_begun or bool(line.strip()):
                yield number, line
        doubtful.report()

    def _header(self, columns: EdgeColumns) -> tables.Row | None:
        """Take the header out of the table, with any title above it."""
        rows = self._table.first
        names = {
            str(each).casefold() for each in columns.named.values() if not str(each).isdecimal()
        }
        for at, row in enumerate(rows[: tables.HEAD_ROWS]):
            if _groups_headings(row, rows[at + 1 :]):
                continue
            if names & {cell.casefold() for cell in row.cells} or _heads(row, rows[at + 1 :]):
                del rows[: at + 1]
                return row
            if row.filled > 1 and not self._may_be_title(row):
                break
        while len(rows) > 1 and self._may_be_title(rows[0]):
            del rows[0]
        if names:
            return rows.pop(0)  # for the error that lists what it has
        ends = set(rows[0].cells[:2])
        is_alone = not any(ends.intersection(row.cells) for row in rows[1:])
        later = [cell for row in rows[1:] for cell in row.cells[:2]]
        is_text = all(number_in(cell) is None for cell in rows[0].cells)
        if is_alone and is_text and 2 * len(set(later)) < len(later) and not columns.named:
            warn(
                f"{self.name}, line {rows[0].line}: took {rows[0].shown!r} for an edge; "
                f"if it is a header, {NAME_THE_NODES}"
            )
        return None

    def _may_be_title(self, row: tables.Row) -> bool:
        is_text = number_in(row.cells[0]) is None
        is_odd = row.filled == 1 or (self._table.separator == " " and row.filled > self._width)
        return is_text and is_odd and self._width > 1


def _heads(row: tables.Row, below: list[tables.Row]) -> bool:
    """Whether ``row`` is a header: it has words where the others have numbers, or usual names."""
    cells = row.cells
    if row.filled < 2 or any(number_in(cell) is not None for cell in cells):
        return _is_numbered(cells, below)
    if any(
        {cells[0], cells[1]}.intersection(each.cells) - {""}
        for each in below
        if each.cells != cells
    ):
        return False
    if below and len(cells) > max(each.width for each in below):
        return False
    columns = ([each.cell(at) for each in below if each.cells != cells] for at in range(len(cells)))
    tops_numbers = any(
        2 * sum(number_in(cell.replace(",", ".")) is not None for cell in column) > len(column)
        for column in columns
    )
    return tops_numbers or are_usual_headings(cells)


def _groups_headings(row: tables.Row, below: list[tables.Row]) -> bool:
    """Whether ``row`` has a spreadsheet's merged cells, which stand above the true header."""
    has_gap = bool(below) and not all(map(row.cell, range(1, below[0].width)))
    is_text = all(number_in(cell) is None for cell in row.cells)
    return has_gap and is_text and _heads(below[0], below[1:])


def _is_numbered(cells: list[str], below: list[tables.Row]) -> bool:
    """pandas numbers columns that have no names. Above numbers, that looks like an edge."""
    numbers = [str(number) for number in range(len(cells) - (not cells[0]))]
    is_numbered = len(numbers) > 1 and cells[-len(numbers) :] == numbers
    has_words = bool(below) and all(number_in(row.cells[0]) is None for row in below)
    return is_numbered and (not cells[0] or has_words)


def _is_header_in_comment(line: str, sample: list[str]) -> bool:
    """As NumPy and SNAP write one."""
    cells = re.split(r"[\s,;|]+", line.strip("#% "))
    last = re.split(r"[\s,;|]+", "".join(sample[-1:]).strip())
    return len(cells) == len(last) and are_usual_headings(cells)


def _attributes_as_cells(name: str, lines: Lines, columns: EdgeColumns) -> Lines:
    """Each line with only its weight for its attributes, as far as the first line has one."""
    key, is_weighted = (
        str(columns.weight or "weight"),
        columns.weighted or columns.weight is not None,
    )
    for count, (number, line) in enumerate(tables.not_blank(lines)):
        match = _ATTRIBUTES.fullmatch(line)
        if not match or (attributes := _dict_in(match[2])) is None:
            raise tables.bad_line(name, number, line, "two nodes and a dict, as networkx writes")
        if not count and columns.weighted is None:
            is_weighted = is_weighted or key in attributes
        if columns.weighted is not False and is_weighted != (key in attributes):
            raise InputError(
                f"{name}, line {number}: only some edges have the attribute {key!r}; give each "
                f"one, or set {option('weighted')} to 0 to ignore the weights"
            )
        yield number, match[1] + (f"{line[match.end(1)]}{attributes[key]}" if is_weighted else "")


def _dict_in(text: str) -> dict[str, Any] | None:
    try:
        found = (
            ast.literal_eval(re.sub(r"np\.\w+\(([^()]*)\)", r"\1", text)) if text != "{}" else {}
        )
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None
    return found if isinstance(found, dict) else None
