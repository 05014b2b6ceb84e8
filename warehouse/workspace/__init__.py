"""The workspace folder, with its settings, catalogues and overrides."""
