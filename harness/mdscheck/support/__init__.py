"""Plumbing that knows nothing of scaling: safe text and files, YAML, and the cache."""
