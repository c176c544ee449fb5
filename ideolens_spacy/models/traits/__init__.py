"""The trait head: hashed n-grams and the encoder's view, in one linear model."""
