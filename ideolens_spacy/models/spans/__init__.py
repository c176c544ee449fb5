"""The span head, and the decoders that turn its token scores into spans."""
