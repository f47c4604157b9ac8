"""Installed outside the checkout, mdscheck has all its data and gives the same verdicts."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from support import ROOT


def from_wheel(folder, absent):
    subprocess.run([sys.executable, "-m", "build", "-n", "-o", folder, ROOT], check=True, capture_output=True)
    return next(folder.glob("*.whl"))


def from_git(folder, absent):
    return f"git+{ROOT.as_uri()}" if (ROOT / ".git").exists() else absent("this is not a git checkout")


@pytest.mark.parametrize("source", [from_wheel, from_git])
def test_an_installed_copy_works(source, tmp_path, absent):
    environment, work = tmp_path / "venv", tmp_path / "work"
    work.mkdir()
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    paths = sysconfig.get_paths("venv", vars={"base": str(environment), "platbase": str(environment)})
    site, python = Path(paths["purelib"]), Path(paths["scripts"], "python")
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation", "--target", site]
    subprocess.run([*pip, source(tmp_path / "dist", absent)], check=True, capture_output=True)
    assert {path.name for path in site.iterdir() if "-" not in path.name} - {"bin"} == {
        "mdscheck",
        "mdsref",
        "mdscases",
    }
    # The dependencies come from this environment. A plain path does not bring its editable install along.
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib") + os.linesep)

    def run(*words):
        return subprocess.run([python, *words], cwd=work, capture_output=True, encoding="utf-8")

    assert run("-c", "import mdscheck; print(mdscheck.__file__)").stdout.startswith(str(site))
    assert run("-m", "mdscheck", "run", "numpy", "--strict", "--html", "r.html").returncode == 0
    assert "documented/scaled-square[2^-20]" in run("-m", "mdscheck", "run", "ix", "-k", "documented").stdout
    assert "documented/six-cycle" in run("-m", "mdscheck", "run", "sklearn", "-k", "documented").stdout
    assert run("-m", "mdscheck", "experiment").returncode == run("-m", "mdscheck", "init", "rust").returncode == 0
    package = ROOT / "harness/mdscheck"
    shipped = (path.relative_to(package) for path in package.rglob("*.*") if "__pycache__" not in path.parts)
    if source is from_wheel:
        assert [path for path in shipped if not (site / "mdscheck" / path).exists()] == []
