"""What is computed from finished reports: merges, differences and comparisons."""
