"""How much GPU time advanced training, and where the rest went."""
