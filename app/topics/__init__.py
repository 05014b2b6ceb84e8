"""A folder per subject. Each turns the typed results of `analytics` into blocks and charts."""
