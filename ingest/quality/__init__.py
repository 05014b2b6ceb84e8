"""Great Expectations suites over the built tables, and their Data Docs."""
