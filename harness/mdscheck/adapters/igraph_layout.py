"""igraph's layout by classical MDS."""

from __future__ import annotations

from typing import Any, ClassVar

import igraph

Array = Any

_INPUT_CHECKS = "mds.c:"
"""igraph has one exception for all errors of its C core, and names the source file. This one checks the input."""


class LayoutMds:
    """``Graph.layout_mds`` on a given table. The graph only has to be connected, so it is a star.

    Its documentation offers two and three dimensions, and it refuses one.
    """

    name = "igraph"
    version = igraph.__version__
    libraries: ClassVar = {"igraph": version}
    conventions: ClassVar = {"axes": [2, 3]}
    reproducers: ClassVar = {
        "classical": "import igraph\n"
        "result = {'Y': igraph.Graph.Star(len(D)).layout_mds(dist=D.tolist(), dim=k).coords}"
    }

    def classical(self, D: Array, k: int) -> Array:
        """The map of the table D in k dimensions."""
        try:
            return igraph.Graph.Star(len(D)).layout_mds(dist=D.tolist(), dim=k).coords
        except igraph.InternalError as error:
            if _INPUT_CHECKS in str(error):
                raise ValueError(str(error)) from None
            raise
