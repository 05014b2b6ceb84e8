"""Rollouts of firmware, drivers and other changes."""
