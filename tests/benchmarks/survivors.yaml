# The mutants that the suite does not catch, by subject and then by reason. mutants.py holds this list to the facts.

exemplary:
  The limit is a choice with room on both sides, and moves by one notch:
    - "module: _LARGEST_EXPONENT = 480 → _LARGEST_EXPONENT = 481"
    - "module: _SYMMETRY_ULPS = 8 → _SYMMETRY_ULPS = 9"
    - "module: _NOISE_ROUNDINGS = 32 → _NOISE_ROUNDINGS = 33"
    - "checked: abs(exponent) > _LARGEST_EXPONENT → abs(exponent) >= _LARGEST_EXPONENT"
  The product with a float makes doubles of integers, and single-precision input may be answered in single precision:
    - "checked: A = np.asarray(A, dtype=float) → pass"
  The signatures fix the number of axes of each array, so no call has another:
    - "checked: A.ndim != ndim or not A.size or (not np.isfinite(A).all()) → not A.size or not np.isfinite(A).all()"
  The mirror entry has the same difference with the other sign:
    - "symmetric: abs(A - A.T) → A - A.T"
  The two triangles agree to rounding by now:
    - "symmetric: A + A.T → A + A"
  The cut-off grows by √n, and stays at the level of rounding:
    - "noise: np.sqrt(len(D)) → len(D)"
  The fit is optional, and is left out, or is 0/0 for a table of zeros:
    - "mapped: values.any() → not values.any()"
    - "mapped: values.any() → values.all()"
  On a Euclidean table the constant is then a double root with half its digits, which is all that rounding determines:
    - "cailliez: -noise(D) → noise(D)"
  They differ only at exact equality with a threshold, where either choice is right:
    - "cailliez: np.linalg.eigvalsh(B)[0] < -noise(D) → np.linalg.eigvalsh(B)[0] <= -noise(D)"
    - "smacof: stress > before * (1 - _LEAST_PROGRESS) → stress >= before * (1 - _LEAST_PROGRESS)"
    - "smacof: stress < _PERFECT_FIT → stress <= _PERFECT_FIT"
  It gives no finite map for a weight of 0. No case has one, since libraries may rightly refuse it or place the object:
    - "weighted: w.min() <= 0 → w.min() < 0"
  Each axis sums to zero, so a constant added to a row of products changes only rounding:
    - "place: products -= products.mean(axis=1, keepdims=True) → products += products.mean(axis=1, keepdims=True)"
    - "place: products -= products.mean(axis=1, keepdims=True) → pass"
  The determinant is 1 or −1:
    - "procrustes: np.linalg.det(W @ Zt) < 0 → np.linalg.det(W @ Zt) <= 0"
  Dividing by −1 is multiplying by it:
    - "procrustes: W[:, -1] *= -1 → W[:, -1] /= -1"
  If B is one point the scale is 0/0, so NaN is as good as any number:
    - "procrustes: scaling and B.any() → scaling"
  Pooling blocks with equal means changes no fitted value:
    - "pooled: means[1:] >= means[:-1] → means[1:] > means[:-1]"
  np.bincount refuses lists of different lengths:
    - "isotonic: x.shape != y.shape or not np.isfinite(x).all() → not np.isfinite(x).all()"
  classical refuses the infinite path lengths:
    - "isomap: np.isinf(paths).any() → np.isinf(paths).all()"
    - "isomap: raise ValueError('the neighbour graph is disconnected') → pass"
  The inverse acts on centred columns, where any constant other than 0 gives the same result:
    - "smacof: laplacian + W.max() → laplacian - W.max()"
  It takes another start, and any start is right:
    - "smacof: W > 0 → W >= 0"
  A start that is one point comes back unchanged, which is allowed, or for a non-metric map as NaN, where it has no stress:
    - "smacof: Y.shape != (n, k) or not np.isfinite(Y).all() or (not np.ptp(Y, axis=0).any()) → Y.shape != (n, k) or not np.isfinite(Y).all()"
  The loop breaks at max_iter:
    - "smacof: max_iter + 1 → max_iter + 2"
  It runs on after it has converged, and never past max_iter:
    - "smacof: step == max_iter or stress > before * (1 - _LEAST_PROGRESS) or (step and stress < _PERFECT_FIT) → step == max_iter or (step and stress < _PERFECT_FIT)"
    - "smacof: step == max_iter or stress > before * (1 - _LEAST_PROGRESS) or (step and stress < _PERFECT_FIT) → step == max_iter or stress > before * (1 - _LEAST_PROGRESS)"
    - "smacof: before * (1 - _LEAST_PROGRESS) → before / (1 - _LEAST_PROGRESS)"
    - "smacof: 1 - _LEAST_PROGRESS → 1 + _LEAST_PROGRESS"
    - "smacof: 1 - _LEAST_PROGRESS → 2 - _LEAST_PROGRESS"
  A start that fits to 7 digits is returned as it is:
    - "smacof: step and stress < _PERFECT_FIT → stress < _PERFECT_FIT"

sklearn-classical:
  The adapter passes a table, and never points:
    - "fit_transform: self.metric_params is not None → not self.metric_params is not None"
  The matrix is symmetric:
    - "fit_transform: np.mean(B, axis=0) → np.mean(B, axis=1)"

sklearn-smacof:
  In the call that the adapter makes, another of fit_transform, smacof and _smacof_single does the same:
    - "_smacof_single: dissimilarities = check_symmetric(dissimilarities, raise_exception=True) → pass"
    - "_smacof_single: check_symmetric(dissimilarities, raise_exception=True) → check_symmetric(dissimilarities, raise_exception=False)"
    - "_smacof_single: random_state = check_random_state(random_state) → pass"
    - "smacof: dissimilarities = check_array(dissimilarities) → pass"
    - "smacof: random_state = check_random_state(random_state) → pass"
    - "fit_transform: X = validate_data(self, X) → pass"
  The table is square:
    - "_smacof_single: dissimilarities.shape[0] → dissimilarities.shape[1]"
  It changes only the size of a non-metric map, which is free:
    - "_smacof_single: n_samples * (n_samples - 1) / 2 → n_samples * (n_samples - 1) * 2"
    - "_smacof_single: n_samples * (n_samples - 1) → n_samples / (n_samples - 1)"
    - "_smacof_single: n_samples - 1 → n_samples + 1"
    - "_smacof_single: n_samples - 1 → n_samples - 2"
    - "_smacof_single: n_samples * (n_samples - 1) / 2 → n_samples * (n_samples - 1) / 3"
  The ratio at a distance of 0 multiplies a difference of 0:
    - "_smacof_single: distances[distances == 0] = 1e-05 → distances[distances == 0] = 1.00001"
  It changes only what is printed or warned:
    - "_smacof_single: verbose >= 2 → not verbose >= 2"
    - "_smacof_single: verbose >= 2 → verbose > 2"
    - "_smacof_single: verbose >= 2 → verbose >= 3"
    - "_smacof_single: if verbose: → if not verbose:"
    - "smacof: not n_init == 1 → not not n_init == 1"
    - "smacof: n_init == 1 → n_init == 2"
    - "fit_transform: X.shape[0] == X.shape[1] and self._metric != 'precomputed' → not (X.shape[0] == X.shape[1] and self._metric != 'precomputed')"
    - "fit_transform: X.shape[0] == X.shape[1] and self._metric != 'precomputed' → self._metric != 'precomputed'"
    - "fit_transform: X.shape[0] == X.shape[1] and self._metric != 'precomputed' → X.shape[0] == X.shape[1]"
    - "fit_transform: X.shape[0] → X.shape[1]"
  It still stops only when it has converged, or at max_iter:
    - "_smacof_single: (old_stress - stress) / (sum_squared_distances / 2) < eps → (old_stress - stress) / (sum_squared_distances / 2) <= eps"
    - "_smacof_single: old_stress - stress → old_stress + stress"
    - "_smacof_single: break → pass"
    - "_smacof_single: sum_squared_distances / 2 → sum_squared_distances / 3"
  It changes only the count of steps, which no operation reports:
    - "_smacof_single: it + 1 → it - 1"
    - "_smacof_single: it + 1 → it + 2"
  The start is an array already, and is never written to:
    - "smacof: init = np.asarray(init).copy() → pass"
  The adapter asks for one run in one job:
    - "smacof: n_init = 1 → n_init = 2"
    - "smacof: best_stress is None or stress < best_stress → best_stress is None"
    - "smacof: stress < best_stress → stress <= best_stress"
    - "smacof: random_state.randint(np.iinfo(np.int32).max, size=n_init) → random_state.randint(np.iinfo(np.int32).min, size=n_init)"
    - "smacof: max(verbose - 1, 0) → min(verbose - 1, 0)"
    - "smacof: verbose - 1 → verbose + 1"
    - "smacof: verbose - 1 → verbose - 2"
    - "smacof: max(verbose - 1, 0) → max(verbose - 1, 1)"
  The one run takes the parallel path, where a random start has another seed:
    - "smacof: effective_n_jobs(n_jobs) == 1 → not effective_n_jobs(n_jobs) == 1"
    - "smacof: effective_n_jobs(n_jobs) == 1 → effective_n_jobs(n_jobs) == 2"
  It takes the random start for the classical one, and any start is right:
    - "fit_transform: self.init == 'warn' → not self.init == 'warn'"
  The adapter uses no deprecated parameter:
    - "fit_transform: not isinstance(self.metric, bool) and self.metric != 'euclidean' → not (not isinstance(self.metric, bool) and self.metric != 'euclidean')"
    - "fit_transform: not isinstance(self.metric, bool) and self.metric != 'euclidean' → self.metric != 'euclidean'"
    - "fit_transform: not isinstance(self.metric, bool) and self.metric != 'euclidean' → not isinstance(self.metric, bool)"
    - "fit_transform: raise ValueError('You provided both `dissimilarity` and `metric`. Please use only `metric`.') → pass"
    - "fit_transform: self.dissimilarity == 'deprecated' → not self.dissimilarity == 'deprecated'"
  The adapter passes a table, and never points. pairwise_distances hands a precomputed table back:
    - "fit_transform: self._metric == 'precomputed' → not self._metric == 'precomputed'"
    - "fit_transform: self.metric_params is not None → not self.metric_params is not None"
