"""Why each job stopped, with the evidence."""
