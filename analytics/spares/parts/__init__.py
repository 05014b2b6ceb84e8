"""The parts to keep at each site, when each one used is ordered again at once."""
