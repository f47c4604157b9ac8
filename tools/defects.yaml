# What a maintainer should know about each finding, beyond what the run itself says. By target, then cause.
ix:
  classical/units: &ix >-
    The Jacobi solver stops once the off-diagonal norm is below 1e-12, whatever the size of the matrix. The emulator
    reproduces the real IX bit for bit on 124 recorded calls. With both tolerances relative to the largest entry, the
    same solver is right at every scale tried; see [the experiment](../experiment.md).
  features/units: The same stopping rule, reached through `ix_mds_project`.
  eigen/units: The same stopping rule, in `symmetric_eigen` itself.
sklearn:
  classical/root-of-negative: >-
    `ClassicalMDS` takes the root of the leading k eigenvalues as they are. On the 6-cycle at k = 5 the fifth is −2,
    so rounding plays no part. On Euclidean data with k above the rank, rounding decides the sign. The only signal is
    numpy's warning about the root.
  classical/integer-arithmetic: An integer table is squared in its own type, and wraps around without a warning.
  features/one-pass-covariance: >-
    With at least ten times as many points as features, `PCA`'s default solver is `covariance_eigh`, which subtracts
    the means after forming XᵀX. Its documentation notes that this solver is less stable than `full`,
    so it is a known trade-off, but one made by default. `svd_solver="full"` is right on the same input.
  isotonic/units: >-
    `IsotonicRegression` treats x values less than about 1e-15 apart as tied, at any scale, so data in very small
    units is pooled whole.
  nonmetric/missing-as-zero: >-
    The documentation says that a zero dissimilarity is missing in non-metric MDS. The pair is left out of the
    isotonic fit, but keeps the disparity 0 at full weight in the step.
  nonmetric/units: The non-metric method uses `IsotonicRegression`, and so inherits its absolute threshold for ties.
sklearn-kernel-pca:
  classical/lost-ties: &subset >-
    `scipy.linalg.eigh(subset_by_index=...)` can return fewer pairs than were asked for when the cut falls inside a
    large tie. The caller then fails on an empty array, or silently returns too few columns. Which sizes fail
    depends on the processor and the LAPACK build.
  classical/units: >-
    The same partial solver raises `LinAlgError` on some simplices at k = n − 1, and not on the same simplex in larger
    units. This too can depend on the machine.
skbio:
  classical/lost-ties: *subset
  classical/units: &skbio >-
    Eigenvalues are compared with zero by `isclose`, whose default tolerance of 1e-8 is absolute. Axes below it become
    zero without a warning.
  classical/share-convention: >-
    `proportion_explained` divides by the trace when `dimensions` is less than n, and by the sum of the positive
    eigenvalues when it is n. Either is a fair convention, but on non-Euclidean input one axis then has two shares.
skbio-fsvd:
  classical/picked-by-magnitude: >-
    Singular values are used as eigenvalues, so a negative eigenvalue becomes an axis. This is separate from the
    method's approximation error, which the adapter declares and which fails no case.
  classical/units: *skbio
r-vegan:
  classical/units: >-
    `wcmdscale` keeps eigenvalues above the larger of 1.5e-8 and 1.5e-8 λ₁. The relative part is a convention, which
    the adapter declares. The absolute part drops every axis of a small configuration, silently.
  lingoes/units: &vegan-corrected >-
    The same absolute cut-off in `wcmdscale`, applied after the correction. The 4-cycle times 1e-5 gets a map of no
    columns, and the 4-cycle itself the right one.
  cailliez/units: *vegan-corrected
  weighted/units: >-
    The same absolute cut-off in `wcmdscale`. Weights that sum to 1 make the eigenvalues about n times smaller, so it
    is reached sooner. The points 0, 1e-5 and 3e-5 with the weights ½, ¼ and ¼ get a map of no columns.
  nonmetric/units: >-
    `monoMDS` ends the R process, by a segmentation fault or an abort, on dissimilarities near 1e-12. The cause has
    not been traced. Dividing the table by its largest entry avoids it.
r-ape:
  classical/units: >-
    `pcoa` sets eigenvalues below 1.5e-8 to zero, whatever their scale. When none is left, it stops with an unrelated
    message about row names.
  lingoes/units: &ape-corrected >-
    `pcoa` compares eigenvalues with the absolute 1.5e-8 before and after it corrects. In small units it finds nothing
    to correct, or no axis. In large units it takes the rounding of the corrected table's zero eigenvalues for a
    failed correction, and stops with "object 'eig.cor' not found". R's `eurodist` is corrected in kilometres, and
    not in metres. Which tables stop depends on the sign of that rounding.
  cailliez/units: *ape-corrected
  lingoes/uncorrected: &ape-uncorrected >-
    The same absolute threshold. The 4-cycle times 1e-4 has the eigenvalues 2e-8, 2e-8 and −1e-8, and `pcoa` says
    that none is negative. On a table in ordinary units, what it overlooks is too small to matter.
  cailliez/uncorrected: *ape-uncorrected
  lingoes/unexplained-answers: &ape-stops >-
    These are the two stops that the absolute threshold causes, in small and in large units. The search could not
    name the cause, because the other units that it tries fail for the same threshold.
  cailliez/unexplained-answers: *ape-stops
  cailliez/eigenvalue-convention: >-
    This is no convention, but the same absolute threshold: `pcoa` leaves out the eigenvalues below 1.5e-8.
r-ade4:
  weighted/all-zeros: >-
    `dudi.pco` divides the smallest eigenvalue by the largest. When all objects coincide that is 0/0, and it stops
    with "missing value where TRUE/FALSE needed", with or without weights.
r-mass:
  nonmetric/units: >-
    `isoMDS` barely moves from its start when the coordinates are large, and reports convergence. The cause has not
    been traced. Dividing the table and the start by a typical distance avoids it.
  nonmetric/missing-as-largest: >-
    `isoMDS` counts the pairs with `sum(!is.na(ord))`, where `ord` is the result of `order` and never holds NA. So
    missing pairs stay in the fit, ranked last.
octave:
  classical/general-solver: >-
    B is formed by two matrix products and is not symmetric in its last bits, so `eig` uses the general solver. Tied
    eigenvectors then come out skewed, and eigenvalues can be complex, which `sort` orders by magnitude. Which inputs
    fail depends on the machine. `B = (B + B') / 2` is the remedy.
druid:
  classical/unscaled-axes: >-
    `MDS` returns the unit eigenvectors. The unit square passes only because its eigenvalues are 1. This fault hides
    most others, so the remaining findings are worth reading only once it is mended.
orange:
  classical/lost-ties: *subset
  classical/integer-arithmetic: The table is centred in place, in its own type, so numpy refuses any integer table.
  classical/unexplained-spectrum: >-
    Above 200 objects `torgerson` calls ARPACK's `eigsh` without `which`, so it gets the eigenvalues of largest
    magnitude. A negative one then takes the place of an axis, and is set to zero.
allel:
  classical/units: Eigenvalues that `np.isclose` takes for 0, which is those up to 1e-8, are set to zero.
  classical/integer-arithmetic: An integer table is squared in its own type, and wraps around without a warning.
rsatoolbox:
  metric/stale-stress: The stress is computed before the last Guttman step, and without the weights.
  metric/unexplained-answers: &limit >-
    The error "No iterations, max_iter must be > 0" is in the `else` of the main loop, so it is raised whenever the
    loop runs to `max_iter`.
  nonmetric/unexplained-answers: *limit
s-gd2:
  metric/unexplained-weights: >-
    The default schedule starts at the step 1 / min(w), so a weight of 0 gives NaN. Other weights are fitted rightly.
