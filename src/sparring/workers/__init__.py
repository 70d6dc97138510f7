"""Spreads work over threads, or a Dask cluster."""
