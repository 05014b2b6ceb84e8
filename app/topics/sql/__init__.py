"""The result of a user's own query."""
