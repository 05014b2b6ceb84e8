"""How much of the fleet does work, and what another layout would change."""
