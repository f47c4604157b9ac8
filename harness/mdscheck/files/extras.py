"""Square tables with other columns beside the labels and the numbers: groups, comments or row numbers."""

from collections.abc import Iterator
from dataclasses import dataclass

from mdscheck.files.cells import could_be_labels, is_number, is_word
from mdscheck.files.labels import all_among, quote, some
from mdscheck.files.sheets import Line, Sheet, trim

_TITLES = 10
"""The header is looked for among so many lines."""

_ROWS = 6
"""So many rows below the header tell what each column holds."""

_EDGE = 8
"""Only so many columns at each end are looked at."""


@dataclass(frozen=True)
class Extras:
    """The header with its line, the column of the labels, and the columns to leave out. Columns count from 0."""

    header: Line
    label: int
    dropped: frozenset[int]

    def without(self, sheet: Sheet) -> tuple[Iterator[Line], list[str]]:
        """The sheet's lines from the header on, with the labels first and nothing else but numbers; and notes."""
        start, headings = self.header

        def lines() -> Iterator[Line]:
            for number, cells in sheet:
                label = cells[self.label] if self.label < len(cells) and number > start else ""
                rest = [cell for j, cell in enumerate(cells) if j != self.label and j not in self.dropped]
                if number >= start and (kept := trim([label, *rest])):
                    yield number, kept

        notes = [f"The labels are in column {self.label + 1}."]
        if named := [quote(headings[j]) for j in sorted(self.dropped) if headings[j]]:
            notes.append(f"Left out {some(named)}.")
        return lines(), notes


def find_extras(head: list[Line]) -> Extras | None:
    """The extras of the table that starts with these lines. None if it has none, or is no square with a header."""
    for index, (number, cells) in enumerate(head[:_TITLES]):
        header = [cell.strip() for cell in cells]
        body = [row for _, row in head[index + 1 : index + 1 + _ROWS] if len(row) > 1]
        if len(body) < 2:
            continue
        widest = max(map(len, body))
        # R leaves out the heading of a first column. An empty heading at the end was trimmed.
        ends_in_labels = all(len(row) == widest and is_word(row[-1]) for row in body)
        if widest > len(header) + (1 if ends_in_labels else 0):
            continue
        header += [""] * (widest - len(header))
        edges = {*range(min(_EDGE, len(header))), *range(max(0, len(header) - _EDGE), len(header))}
        columns = {j: [row[j].strip() if j < len(row) else "" for row in body] for j in sorted(edges)}
        named = [j for j, column in columns.items() if _names_the_columns(column, header, j)]
        if not named:
            continue
        label = next((j for j in named if header[j]), named[0])
        dropped = {j for j, column in columns.items() if _holds_no_distances(column, header[j], columns[label], j)}
        return Extras((number, header), label, frozenset(dropped - {label})) if label or dropped - {label} else None
    return None


def _names_the_columns(column: list[str], header: list[str], position: int) -> bool:
    heading = header[position]
    is_an_object = heading in column or is_number(heading)
    could_be_distances = position > 1 and all(map(is_number, column))
    if is_an_object or could_be_distances or not all(column) or not could_be_labels(column):
        return False
    # A column of whole distances starts with the zero of the diagonal, which pandas' numbering does too.
    if position == 1 and all(map(is_number, column)) and (header[0] or not all(map(is_number, header[2:]))):
        return False
    return all_among(column, header)


def _holds_no_distances(column: list[str], heading: str, labels: list[str], position: int) -> bool:
    if heading in labels:
        return False
    # Distances with a unit, such as "4 km", must be named as an error and not left out.
    worded = any(is_word(cell) and not cell[0].isdigit() for cell in column)
    return (worded and not any(map(is_number, column))) or (position == 0 and not heading)
