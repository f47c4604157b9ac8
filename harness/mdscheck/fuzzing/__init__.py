"""Searching for failing inputs beyond the suite."""
