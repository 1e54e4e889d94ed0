"""Any file to columns with line numbers, and frames back to whole files. Knows nothing of elections."""
