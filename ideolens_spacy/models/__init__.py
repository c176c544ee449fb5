"""Thinc layers and losses."""
