"""Users' distance tables and maps, from files, arrays and DataFrames. See docs/files.md."""

from mdscheck.files.maps import Map, read_map, write_map
from mdscheck.files.rounding import Rounding
from mdscheck.files.sources import MAX_OBJECTS, Source
from mdscheck.files.tables import Table, read_table

__all__ = ["MAX_OBJECTS", "Map", "Rounding", "Source", "Table", "read_map", "read_table", "write_map"]
