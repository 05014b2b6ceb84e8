"""The raw store: the manifest, and the Parquet files that it names."""
