"""What the operations that end in a classical map share."""
