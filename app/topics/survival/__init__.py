"""How long hardware lasts, whose lasts least, and the case to put to its supplier."""
