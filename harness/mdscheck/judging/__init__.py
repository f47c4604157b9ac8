"""One case on one target, and the choice and audit of cases."""
