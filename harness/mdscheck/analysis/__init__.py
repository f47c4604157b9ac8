"""Checks on a user's own table and map."""
