"""A small library with one fault, in a folder that is set up to gate it."""

import subprocess
import sys

from support import cli

LIBRARY = """\
import numpy as np

def mds(D, k):
    E = np.square(D, dtype=float)
    values, vectors = np.linalg.eigh((E.mean(0) + E.mean(1)[:, None] - E.mean() - E) / 2)
    values, vectors = values[::-1][:k], vectors[:, ::-1][:, :k]
    return vectors * np.sqrt(np.where(values > 1e-8, values, 0))
"""
SETTINGS = '[tool.mdscheck]\ntarget = "py:lib.py:mds"\nbaseline = "known.yaml"\npattern = "documented"\n'
TEST_FILE = """\
from mdscheck.testing import conformance

test_mds = conformance("py:lib.py:mds", baseline="known.yaml", pattern="documented")
"""


class Project:
    def __init__(self, folder):
        self.folder = folder
        for name, text in {"lib.py": LIBRARY, "pyproject.toml": SETTINGS, "test_lib.py": TEST_FILE}.items():
            (folder / name).write_text(text)
        self.baseline = folder / "known.yaml"

    def __call__(self, *words):
        return cli(*words, cwd=self.folder)

    def edit(self, name, old, new):
        text = (self.folder / name).read_text(encoding="utf-8")
        assert old in text
        (self.folder / name).write_text(text.replace(old, new), encoding="utf-8")

    def pytest(self, *words):
        command = [sys.executable, "-m", "pytest", "-q", "-rfx", "-p", "no:cacheprovider", *words]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, encoding="utf-8")
        assert done.stderr == ""
        return done

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")
