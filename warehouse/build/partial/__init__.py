"""Partial rebuilds: a large build reruns its partitioned models only where inputs changed."""
