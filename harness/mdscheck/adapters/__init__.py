"""Adapters for the built-in targets. Each stands alone, and never repairs its library."""
