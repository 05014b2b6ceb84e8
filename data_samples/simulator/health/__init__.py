"""Signs of hardware health: links, memory, power, and the probes and checks that a site runs."""
