# Failures that mdscheck accepts. --update-baseline rewrites this file and keeps the reasons.
# Add 'rounding: true' to a group whose failures come and go with the machine.
version: 1
known:
  - reason: the answer depends on the units
    requirements: [classical.gram, classical.spectrum, classical.subspace]
    cases:
      - documented/scaled-square[2^-20]
      - documented/scaled-square[2^-21]
