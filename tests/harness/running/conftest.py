import pytest

from project import Project


@pytest.fixture
def project(tmp_path):
    """With a baseline that holds its failures."""
    made = Project(tmp_path)
    assert made("run", "--update-baseline").returncode == 0
    return made
