"""The operations. A new one is a module here, a row in `host.RESULTS`, and its requirements."""

from mdscheck.operations.classical import Classical
from mdscheck.operations.eigen import Eigen
from mdscheck.operations.features import Features
from mdscheck.operations.isomap import Isomap
from mdscheck.operations.isotonic import Isotonic
from mdscheck.operations.metric import Metric
from mdscheck.operations.nonmetric import Nonmetric
from mdscheck.operations.problem import Problem
from mdscheck.operations.procrustes import Procrustes

PROBLEMS: dict[str, type[Problem]] = {
    kind.operation: kind for kind in (Classical, Features, Eigen, Metric, Nonmetric, Isotonic, Procrustes, Isomap)
}
