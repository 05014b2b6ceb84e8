"""Whether the figures can be trusted, and which files they rest on."""
