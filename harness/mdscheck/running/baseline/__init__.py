"""Known failures: a file that lets a CI gate report only what has changed. docs/ci.md gives the rules."""
