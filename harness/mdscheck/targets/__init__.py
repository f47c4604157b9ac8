"""Starting targets and talking to them. A target knows no cases and no checks."""
