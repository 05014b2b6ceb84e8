"""The goodput to expect of a job of a given size."""
