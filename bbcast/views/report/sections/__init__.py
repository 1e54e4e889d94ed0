"""A file for each part of the page. A section that the data cannot support comes back empty."""
