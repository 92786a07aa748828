"""Watches cameras on the workers of a Dask cluster. See docs/cluster.md."""
