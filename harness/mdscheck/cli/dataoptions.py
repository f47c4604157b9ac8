"""The options of ``inspect`` and ``verify``. The library checks their values, so that ``--help`` need not load it."""

from argparse import ArgumentParser


def _names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(","))


def numbers(text: str) -> tuple[int, ...]:
    """Whole numbers with commas between them. argparse puts this function's name in its message."""
    return tuple(map(int, text.split(",")))


def add_reading(parser: ArgumentParser, *, maps: bool, name: str = "DISTANCES") -> None:
    """Add the options on what the table is and how files are read.

    ``maps`` says that the command reads maps, and ``name`` is what its help calls the table.
    """
    columns_of = "a map" if maps else "raw data"
    table = parser.add_argument_group(f"if {name} is not a table of distances")
    metrics = "euclidean, manhattan, chebyshev, bray-curtis, jaccard or correlation"
    table.add_argument("--metric", metavar="NAME", help=f"it is raw data with a sample in each row: {metrics}")
    table.add_argument("--transpose", action="store_true", help="the raw data has a sample in each column")
    conversions = "one-minus, max-minus, sqrt, chord or gower"
    table.add_argument("--similarity", metavar="NAME", help=f"it holds similarities or correlations: {conversions}")
    files = parser.add_argument_group("if a file is ambiguous")
    files.add_argument("--encoding", metavar="NAME", help="the encoding of text, such as cp1250")
    files.add_argument("--decimal", metavar="MARK", help="point or comma; the other then separates thousands")
    files.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook that holds the table")
    about = f"the columns of {columns_of} to use, by heading or by position from 1"
    files.add_argument("--columns", metavar="A,B", type=_names, help=about)
    files.add_argument("--labels", metavar="COLUMN", help=f"the column of {columns_of} that holds the labels")
    if maps:
        files.add_argument("--map-sheet", metavar="NAME", help="the sheet that holds a map")
        files.add_argument("--map-decimal", metavar="MARK", help="a map's decimal mark, if it is not the table's")


def add_method(parser: ArgumentParser) -> None:
    """Add the options on what a map must be to pass."""
    methods = "classical (the default), lingoes, cailliez, sqrt, scaled, weighted, metric, sammon, nonmetric or any"
    parser.add_argument("--method", metavar="NAME", default="classical", help=f"what the map must be: {methods}")
    parser.add_argument("--axes", metavar="I,J", type=numbers, help="the axes that its columns are, such as 1,3")
    parser.add_argument("--weights", metavar="F", help="a weight for each sample, for a weighted map")
