"""Distance tables in the NEXUS and MEGA formats."""

import re
import warnings

import numpy as np

from mdscheck.errors import MdscheckError
from mdscheck.files.blocks import Block, check_size
from mdscheck.files.cells import not_a_number, parse, specimens
from mdscheck.files.sheets import TextSheet
from mdscheck.support.output import one_line

_MAX_CHARACTERS = 16 << 20
"""These files are parsed whole, with an object for each number. This is a square of about 1,400 taxa."""

_MAX_NEXUS_TAXA = 2_000
"""The NEXUS parser fills a whole square for as many taxa as are declared, however short the file is."""

_MEGA_COMMENT = re.compile(r"\[[^\[\]]*\]")
_MEGA_COMMAND = re.compile(r"![^;!]*;|^[ \t]*title\b.*", re.IGNORECASE | re.MULTILINE)
_MEGA_GROUP = re.compile(r"_?\{[^{}]*\}$")


def read_nexus(sheet: TextSheet) -> Block:
    """The table in the DISTANCES block of a NEXUS file, with its taxa as labels."""
    from commonnexus import Nexus

    text = sheet.whole(_MAX_CHARACTERS)
    declared = [float(count) for count in re.findall(r"ntax\s*=\s*(\d+)", text, re.IGNORECASE)]
    if max(declared, default=0) > _MAX_NEXUS_TAXA:
        raise MdscheckError(f"too large: a NEXUS file may hold {_MAX_NEXUS_TAXA:,} taxa.")
    try:
        with warnings.catch_warnings(action="error"):  # it only warns when it drops a taxon
            distances = Nexus(text).DISTANCES
            matrix = distances.get_matrix() if distances else None
    except Exception as error:
        # The parser has no error of its own, and fails on assertions, keys and numbers.
        cause = one_line(str(error)) or "its rows do not fit its DIMENSIONS and FORMAT"
        raise MdscheckError(f"the DISTANCES block of this NEXUS file cannot be read: {cause}") from None
    if not matrix:
        raise MdscheckError("this NEXUS file has no DISTANCES block.")
    # The parser silently drops a last row that is short, or that is empty as in an upper triangle without diagonal.
    if declared and len(matrix) not in declared:
        raise MdscheckError(
            f"the DISTANCES block cannot be read: it has {len(matrix)} whole rows for {declared[-1]:.0f} taxa. "
            "An upper triangle must be saved with its diagonal."
        )
    cells = [[row[taxon] for taxon in matrix] for row in matrix.values()]
    written = [str(cell) for row in cells for cell in row[:2] if cell is not None]
    labels = tuple(map(str, matrix))
    return Block(np.array(cells, dtype=float), labels, notes=["Read a NEXUS DISTANCES block."], written=written)


def read_mega(sheet: TextSheet) -> Block:
    """The table of a MEGA distance file: its names, each after a #, and then one triangle without the diagonal."""
    text = _MEGA_COMMENT.sub(" ", sheet.whole(_MAX_CHARACTERS))
    upper = re.search(r"DataFormat\s*=\s*upper", text, re.IGNORECASE)
    if re.search(r"DataType\s*=\s*(?!\s|dist)", text, re.IGNORECASE):
        raise MdscheckError("this MEGA file holds sequences, and not distances.")
    words = _MEGA_COMMAND.sub(" ", text).split()[1:]
    labels = tuple(_MEGA_GROUP.sub("", word[1:]) for word in words if word.startswith("#"))
    cells = ["NA" if word in ("?", "n/c") else word for word in words if not word.startswith("#")]
    n = len(labels)
    check_size(n)
    values, strays = parse(cells)
    for word in strays.values():
        raise not_a_number(word, "among the distances")
    if len(values) != n * (n - 1) // 2:
        raise MdscheckError(f"{n} taxa need {n * (n - 1) // 2:,} distances, but this MEGA file has {len(values):,}.")
    table = np.full((n, n), np.nan)
    table[np.triu_indices(n, 1) if upper else np.tril_indices(n, -1)] = values
    return Block(table, labels, notes=["Read a MEGA distance file."], written=specimens(cells))
