"""Models of known faults. They name the causes of failures, and they test that the suite catches them."""

from mdscheck.diagnosis.faults import classical, others, stress

FAULTS = [*stress.FAULTS, *others.FAULTS, *classical.FAULTS]
