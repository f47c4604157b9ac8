"""Renderers. Each reads only a report, so any saved report can be rendered again."""
