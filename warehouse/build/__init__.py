"""Runs the dbt project on the raw store, and publishes the result. See docs/build.md."""
