"""Runs the models on Apache Spark. It needs the extra `[spark]`."""
