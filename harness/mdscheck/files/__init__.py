"""Users' distance tables and maps, from files, arrays and DataFrames. See docs/files.md."""

from mdscheck.files.blocks import MAX_OBJECTS
from mdscheck.files.maps import Map, read_map, write_map
from mdscheck.files.options import Reading
from mdscheck.files.rounding import Rounding
from mdscheck.files.sources import Source
from mdscheck.files.tables import Table, read_table

__all__ = ["MAX_OBJECTS", "Map", "Reading", "Rounding", "Source", "Table", "read_map", "read_table", "write_map"]
