"""Drafts a codebook from an export's names, wording and values."""
