"""Keeps a large build, so that the next runs its largest models only where inputs have changed."""
