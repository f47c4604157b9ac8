"""From failed checks to their causes. Nothing here can change a verdict."""
