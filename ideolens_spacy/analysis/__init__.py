"""Runs a pipeline over records."""
