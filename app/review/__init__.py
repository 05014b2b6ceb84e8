"""The weekly review: one document, made by `sections`, and a module for each kind of file."""
