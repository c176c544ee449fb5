"""Optimizer, corpus readers and callbacks for `spacy train`."""
