# What a maintainer should know about each finding, beyond what the run itself says. publish.py defines the keys.
# A finding is named by its cause, with its operation in front unless the note holds for every operation.
numpy: {name: numpy (our example)}
scipy: {name: "SciPy eigh, isotonic, Procrustes", environment: newest}
scipy-procrustes: {name: SciPy spatial.procrustes, environment: newest}
scipy-align-vectors: {name: SciPy align_vectors, environment: newest}
r-cmdscale: {name: R cmdscale}
ix:
  name: IX (emulated)
  findings:
    units:
      short: small units
      note: >-
        The Jacobi solver stops once the off-diagonal norm is below 1e-12, whatever the size of the matrix. The emulator
        reproduces the real IX bit for bit on 124 recorded calls. With both tolerances relative to the largest entry,
        the same solver is right at every scale tried; see [the experiment](../experiment.md).
sklearn:
  name: scikit-learn
  environment: newest
  findings:
    classical/root-of-negative:
      short: NaN when k exceeds the rank
      note: >-
        `ClassicalMDS` takes the root of the leading k eigenvalues as they are. On the 6-cycle at k = 5 the fifth is −2,
        so rounding plays no part. On Euclidean data with k above the rank, rounding decides the sign. The only signal
        is numpy's warning about the root.
    classical/integer-arithmetic:
      short: integer tables overflow
      note: &wraps An integer table is squared in its own type, and wraps around without a warning.
    features/one-pass-covariance:
      short: PCA far from the origin
      deliberate: true
      note: >-
        With at least ten times as many points as features, `PCA`'s default solver is `covariance_eigh`, which subtracts
        the means after forming XᵀX. Its documentation notes that this solver is less stable than `full`, which is right
        on the same input. At an offset of 1e3 the error is only 1e-11. At 1e8 the variances are 6.77 and 4.68, and
        should be 2.84 and 1.04.
    features/stopped-early:
      short: PCA is approximate above 500 rows or columns
      deliberate: true
      note: For a large X and few components, `PCA`'s default solver is the randomised one. `svd_solver="full"` is exact.
    isotonic/units:
      short: &merged values under 1e-15 apart are tied
      deliberate: true
      note: >-
        `IsotonicRegression` merges x values less than about 1e-15 apart. It does so at any scale, so data in very small
        units is pooled whole.
    nonmetric/units:
      short: *merged
      deliberate: true
      note: The non-metric method uses `IsotonicRegression`, and so inherits its absolute threshold for ties.
    nonmetric/missing-as-zero:
      short: missing values in non-metric MDS
      note: >-
        The documentation says that a zero dissimilarity is missing in non-metric MDS. The pair is left out of the
        isotonic fit, but keeps the disparity 0 at full weight in the step.
sklearn-kernel-pca:
  name: scikit-learn KernelPCA
  environment: newest
  findings:
    lost-ties: &subset
      short: many tied eigenvalues
      rounding: true
      note: >-
        `scipy.linalg.eigh(subset_by_index=...)` can return fewer pairs than were asked for when the cut falls inside a
        large tie. The caller then fails on an empty array, or silently returns too few columns.
      upstream: It starts in SciPy and LAPACK, and is known there as scipy/scipy issues 13913, 13220 and 17880.
    classical/unexplained-answers: &lapack
      short: many tied eigenvalues
      rounding: true
      note: SciPy's partial solver raises `LinAlgError` on some simplices when nearly all their axes are asked for.
skbio:
  name: scikit-bio
  environment: newest
  findings:
    lost-ties:
      <<: *subset
      upstream: >-
        It starts in SciPy and LAPACK, and is known there as scipy/scipy issues 13913, 13220 and 17880. scikit-bio has
        been affected since 0.7.1.
    classical/unexplained-answers: *lapack
    units: &isclose
      short: eigenvalues under 1e-8 are dropped
      note: >-
        Eigenvalues are compared with zero by `isclose`, whose default tolerance of 1e-8 is absolute. Axes below it
        become zero without a warning.
    share-convention:
      short: shares change at k = n
      note: >-
        `proportion_explained` divides by the trace when `dimensions` is less than n, and by the sum of the positive
        eigenvalues when it is n. Either is a fair convention, but on non-Euclidean input one axis then has two shares.
        `fit=trace` is our adapter's declaration, and not scikit-bio's. The trace came with 0.7.1.
skbio-fsvd:
  name: scikit-bio fsvd
  environment: newest
  findings:
    picked-by-magnitude:
      short: negative eigenvalues become axes
      note: >-
        Singular values are used as eigenvalues, so a negative eigenvalue becomes an axis. This is separate from the
        method's approximation error, which the adapter declares and which fails no case.
    units: *isclose
r-vegan:
  name: R vegan
  findings:
    units:
      short: eigenvalues under 1.5e-8 are dropped
      note: >-
        `wcmdscale` keeps eigenvalues above the larger of 1.5e-8 and 1.5e-8 λ₁, after any correction. The relative part
        is a convention, which the adapter declares. The absolute part drops every axis of a small configuration,
        silently. Weights that sum to 1 make the eigenvalues about n times smaller, so with them it is reached sooner.
    nonmetric/units:
      short: monoMDS in small units
      note: >-
        The monotone regression of `monoMDS` tests ties against an absolute √ε. At a largest entry of 1.48e-8 no block
        closes and R dies. At 1e-7 it reports stress 0 for an unrelated map. Dividing the table by its largest entry
        avoids it.
r-ape:
  name: R ape
  findings:
    classical/units:
      short: eigenvalues under 1.5e-8 are dropped
      note: >-
        `pcoa` sets eigenvalues below 1.5e-8 to zero, whatever their scale. When none is left, it stops with an
        unrelated message about row names.
    units: &corrections
      short: corrections in small or large units
      rounding: true
      note: >-
        `pcoa` compares eigenvalues with the absolute 1.5e-8 before and after it corrects. In small units it finds
        nothing to correct, or no axis. In large units it takes the rounding of the corrected table's zero eigenvalues
        for a failed correction, and stops with "object 'eig.cor' not found". R's `eurodist` is corrected in kilometres,
        and not in metres.
    lingoes/unexplained-answers: *corrections
    uncorrected: &overlooked
      short: corrections in small or large units
      note: >-
        The same absolute threshold: `pcoa` overlooks eigenvalues below 1.5e-8 in size. On a table in ordinary units,
        they are too small to matter.
    unexplained-eigenvalues: *overlooked
r-ade4:
  name: R ade4
  findings:
    all-zeros:
      short: a table of zeros
      note: >-
        `dudi.pco` divides the smallest eigenvalue by the largest. When all objects coincide that is 0/0, and it stops
        with "missing value where TRUE/FALSE needed", with or without weights.
r-mass:
  name: R MASS
  findings:
    nonmetric/units:
      short: isoMDS stalls in large units
      note: >-
        The tolerance of `isoMDS` is relative, but the start is not normalised, so the first step is tiny in large
        units. `isoMDS(eurodist)` prints "converged" at its start, 7.5057, and `eurodist / 1000` reaches 5.888.
    nonmetric/missing-as-largest:
      short: isoMDS with missing values
      note: >-
        `isoMDS` counts the pairs with `sum(!is.na(ord))`, where `ord` is the result of `order` and never holds NA. So
        missing pairs stay in the fit, ranked last.
    metric/stops-short: {short: sammon can stop short of a minimum}
    nonmetric/unexplained-values:
      short: isoMDS stalls in large units
      note: The same tiny first step, where only the start is in large units.
octave:
  name: Octave's statistics package
  findings:
    general-solver:
      short: skewed or complex axes (fixed in 1.8.3)
      rounding: true
      note: >-
        B is formed by two matrix products and is not symmetric in its last bits, so `eig` uses the general solver. Tied
        eigenvectors then come out skewed, and eigenvalues can be complex, which `sort` orders by magnitude.
      upstream: >-
        Fixed in statistics 1.8.3, which symmetrises B. The `cmdscale.m` of 1.8.4 conforms. This run has the release
        that Debian 12 ships.
druid:
  name: DruidJS
  about: Its documentation gives its iterative solver about four digits, and the adapter declares that.
  findings:
    unscaled-axes:
      short: axes are not scaled
      note: >-
        `MDS` returns the unit eigenvectors. The unit square passes only because its eigenvalues are 1. This fault hides
        most others.
    unexplained-values:
      short: NaN when k exceeds the rank
      note: A QR step of the solver divides by a norm that is zero.
orange:
  name: Orange
  environment: more
  findings:
    lost-ties: *subset
    unexplained-answers: *lapack
    integer-arithmetic:
      short: integer tables crash
      note: The table is centred in place, in its own type, so numpy refuses any integer table.
    displaced-by-negative:
      short: non-Euclidean tables above 200 objects
      note: >-
        Above 200 objects `torgerson` calls ARPACK's `eigsh` without `which`, so it gets the eigenvalues of largest
        magnitude. A negative one then takes the place of an axis, and is set to zero.
allel:
  name: scikit-allel
  environment: more
  findings:
    units: *isclose
    integer-arithmetic: {short: integer tables overflow, note: *wraps}
igraph:
  environment: more
  about: '`layout_mds` is meant for drawing graphs.'
  findings:
    unexplained-values:
      short: tied eigenvalues, or two objects
      rounding: true
      note: Two objects get a fixed layout, whatever their distance. The cause of the distortion under ties is not traced.
    units: &small {short: small units crash}
    unexplained-answers: *small
    root-of-absolute: {short: negative eigenvalues become axes}
rsatoolbox:
  environment: more
  findings:
    stale-stress: &stale
      short: the stress is not that of the map
      note: The stress is computed before the last Guttman step, and without the weights.
    unexplained-stress: *stale
    metric/unexplained-values: *stale
    nonmetric/unexplained-values: {short: non-metric MDS ends far from a minimum}
    unexplained-answers:
      short: raises on reaching max_iter
      note: >-
        The error "No iterations, max_iter must be > 0" is in the `else` of the main loop, so it is raised whenever the
        loop runs to `max_iter`.
    nonmetric/unexplained-answers+8a456000: {short: raises on nearly tied values}
s-gd2:
  name: s_gd2
  environment: more
  findings:
    input-untouched: {short: the start is overwritten}
    integer-arithmetic: {short: integer input crashes}
    unexplained-values:
      short: NaN for a weight of 0, or a start in one point
      note: The default schedule starts at the step 1 / min(w), so a weight of 0 gives NaN.
