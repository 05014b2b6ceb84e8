"""Takes files from the command line to the raw store: find, detect, read, check and commit."""
