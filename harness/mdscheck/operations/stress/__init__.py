"""What the two stress methods share."""
