"""Models of known faults. They name the causes of failures, and they test that the suite catches them."""

from mdscheck.diagnosis.faults import alignments, classical, graphs, others, stress, variants

FAULTS = [*stress.FAULTS, *others.FAULTS, *graphs.FAULTS, *alignments.FAULTS, *variants.FAULTS, *classical.FAULTS]
