"""Case files: their format, and the inputs that they state."""
