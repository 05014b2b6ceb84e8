"""What the dashboard and the catalogue share as servers: the token, and who is visiting."""
