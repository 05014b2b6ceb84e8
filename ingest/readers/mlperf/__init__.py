"""MLPerf Training's `:::MLLOG` lines."""
