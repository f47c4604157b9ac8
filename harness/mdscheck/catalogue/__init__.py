"""Handing out what mdscheck holds: one case in full, the suite as files, and starter adapters."""
