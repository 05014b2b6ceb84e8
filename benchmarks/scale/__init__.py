"""Fleets of 10,000 to 1,000,000 GPUs, against a floor."""
