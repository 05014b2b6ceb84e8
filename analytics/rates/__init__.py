"""How often work is interrupted, and how that changes."""
