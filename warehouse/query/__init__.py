"""Read-only access to the published build."""
