"""Each module defines `propose(warehouse, cluster)`, which yields proposals."""
