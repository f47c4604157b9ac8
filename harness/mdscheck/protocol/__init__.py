"""What passes between the harness and a target, and the host that serves Python functions."""
