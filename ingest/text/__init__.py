"""Turns a file's bytes into lines or JSON values."""
