"""Files to records and DocBins, and results to files."""
