"""Carrying span labels to a language that has none."""

# Trained on translations, so it both aligns words and compares texts across languages.
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ALIGNMENT_LAYER = 8
