import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform


@pytest.fixture
def points():
    """Eight points with 28 distinct distances, so that any wrong order shows."""
    return np.array([(0, 0), (8, 1), (2, 6), (12, 6), (5, 15), (15, 4), (9, 18), (20, 13)], dtype=float)


@pytest.fixture
def distances(points):
    return squareform(pdist(points))


@pytest.fixture
def labels():
    return ("007", "NA", "1e3", "a b", "1a", "Zoë", "x-y", "#8")


@pytest.fixture
def saved(tmp_path):
    """Write text to a file and give its path."""

    def save(text, name="data.txt"):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save
