"""Where the GPU-hours went."""
