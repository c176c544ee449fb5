"""Corpora whose file names and columns carry a meaning of their own."""
