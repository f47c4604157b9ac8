"""Short answers to what people ask when two tools disagree, for the reports in which it arises."""

from mdscheck.results.comparison import Comparison
from mdscheck.results.disagreements import REFLECTION

MIRRORED = (
    "Why is my map mirrored?",
    "Distances fix a map only up to rotation and reflection, and a solver may return either sign of each "
    "axis. A mirrored map is equally right, and is never counted as a failure.",
)
_METHODS = (
    "Why do scikit-learn's MDS and R's cmdscale differ?",
    "They are different methods. MDS lowers stress step by step, and cmdscale solves classical MDS with "
    "eigenvectors. The counterpart of cmdscale is ClassicalMDS.",
)
_PERCENTAGES = (
    "Why do the percentages explained differ?",
    "Tools divide the same eigenvalues by different totals: of absolute values, of the positive ones, or "
    "the trace. These agree only when no eigenvalue is negative.",
)
_SEED = (
    "Why does the seed change the map?",
    "Stress has local minima, so another start can end in another one. Classical MDS has none: there a "
    "seed matters only to a randomised solver, or when eigenvalues tie.",
)
_STRESS = (
    "Which stress is this?",
    "The one that the target declares. By default it is raw stress over i < j for metric MDS, and "
    "Kruskal's stress-1 for non-metric MDS. Values under different formulas cannot be compared.",
)
_NEGATIVES = (
    "Do the negative eigenvalues matter?",
    "They measure what no map can show, in any number of dimensions. They matter when their size nears "
    "that of the last axis kept. mdscheck inspect answers this for your own table.",
)
_ASYMMETRY = (
    "Why is my table refused as asymmetric?",
    "Some tools demand exact symmetry, and computed distances often differ from their mirror entry in the "
    "last bit. Passing (D + Dᵀ) / 2 avoids that.",
)


def arising(comparison: Comparison) -> list[tuple[str, str]]:
    """The questions that this comparison raises, each with its answer."""
    failed = {row.name for block in comparison.blocks for row in block.rows if row.failed}
    reasons = {variation.reason for variation in comparison.variations}
    split = {split.convention for split in comparison.splits}
    names = {standing.target.name for standing in comparison.standings}
    raised = {
        _METHODS: {"sklearn", "r-cmdscale"} <= names,
        MIRRORED: REFLECTION in reasons,
        _PERCENTAGES: "fit" in split | failed,
        _SEED: bool({"repeatable", "best-known"} & failed) or any("minimum" in r for r in reasons),
        _STRESS: bool({"stress", "percent"} & (split | failed)),
        _NEGATIVES: "signals-non-euclidean" in failed,
        _ASYMMETRY: "near-symmetric" in failed,
    }
    return [question for question, arises in raised.items() if arises]
