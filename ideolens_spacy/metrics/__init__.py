"""Scores and intervals, in NumPy alone."""
