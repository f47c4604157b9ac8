"""The built-in adapters. A new one is a file in adapters/ and a row here."""

from dataclasses import dataclass
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_ADAPTERS = _PACKAGE / "adapters"


@dataclass(frozen=True)
class Builtin:
    """An adapter's file, the class or argument that picks the target in it, and how to install its library."""

    about: str
    file: Path
    entry: str = ""
    install: str = ""

    @property
    def is_python(self) -> bool:
        """Whether the host serves it, so that it can run under another interpreter."""
        return self.file.suffix == ".py"

    def command(self) -> list[str]:
        """How to start an adapter that is not written in Python."""
        runner = {".R": ["Rscript"], ".m": ["octave-cli", "-qf"], ".mjs": ["node"]}[self.file.suffix]
        return [*runner, str(self.file), *self.entry.split()]


def _r(about: str, entry: str, *packages: str) -> Builtin:
    names = ", ".join(f'"{name}"' for name in ("jsonlite", *packages))
    return Builtin(about, _ADAPTERS / "r.R", entry, f"install R, then: Rscript -e 'install.packages(c({names}))'")


_SKLEARN = _ADAPTERS / "scikit_learn.py"
_SCIPY = _ADAPTERS / "scipy_parts.py"
_SKBIO = _ADAPTERS / "scikit_bio.py"

BUILTINS = {
    "numpy": Builtin("an exemplary implementation", _ADAPTERS / "exemplary.py", "Numpy", "pip install numpy"),
    "ix": Builtin("an emulator of IX, faults included", _PACKAGE / "ix.py", "Adapter", "pip install numpy"),
    "sklearn": Builtin(
        "ClassicalMDS, PCA, MDS, Isomap, IsotonicRegression", _SKLEARN, "Sklearn", "pip install scikit-learn"
    ),
    "sklearn-kernel-pca": Builtin(
        "KernelPCA and its transform, on −½D²", _SKLEARN, "KernelPca", "pip install scikit-learn"
    ),
    "scipy": Builtin("eigh, isotonic_regression, orthogonal_procrustes", _SCIPY, "Scipy", "pip install scipy"),
    "scipy-procrustes": Builtin("spatial.procrustes", _SCIPY, "Spatial", "pip install scipy"),
    "scipy-align-vectors": Builtin("Rotation.align_vectors", _SCIPY, "AlignVectors", "pip install scipy"),
    "skbio": Builtin("pcoa, method eigh", _SKBIO, "Eigh", "pip install scikit-bio"),
    "skbio-fsvd": Builtin("pcoa, method fsvd", _SKBIO, "Fsvd", "pip install scikit-bio"),
    "orange": Builtin("torgerson", _ADAPTERS / "orange_torgerson.py", "Torgerson", "pip install Orange3"),
    "allel": Builtin("pcoa of scikit-allel", _ADAPTERS / "scikit_allel.py", "Pcoa", "pip install scikit-allel scipy"),
    "igraph": Builtin("Graph.layout_mds", _ADAPTERS / "igraph_layout.py", "LayoutMds", "pip install igraph numpy"),
    "rsatoolbox": Builtin("Weighted_MDS", _ADAPTERS / "rsatoolbox_mds.py", "WeightedMds", "pip install rsatoolbox"),
    "s-gd2": Builtin("mds_direct", _ADAPTERS / "s_gd2_direct.py", "MdsDirect", "pip install s_gd2 scipy"),
    "r-cmdscale": _r("stats::cmdscale", "cmdscale"),
    "r-vegan": _r("wcmdscale, monoMDS, procrustes", "vegan", "vegan"),
    "r-ape": _r("pcoa", "ape", "ape"),
    "r-ade4": _r("dudi.pco", "ade4", "ade4"),
    "r-mass": _r("sammon, isoMDS", "MASS", "MASS"),
    "octave": Builtin(
        "cmdscale of the statistics package",
        _ADAPTERS / "octave_statistics.m",
        install="install Octave and its statistics package, as in: apt install octave octave-statistics",
    ),
    "druid": Builtin(
        "MDS of DruidJS",
        _ADAPTERS / "druid.mjs",
        install="install Node.js, then in this folder: npm install @saehrimnir/druidjs",
    ),
}
