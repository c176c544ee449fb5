"""Rebuilds the bundled pipelines."""
