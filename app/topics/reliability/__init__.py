"""How often work is interrupted, against the target."""
