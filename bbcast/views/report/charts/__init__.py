"""Charts that know nothing of elections: numbers and styles in, a matplotlib figure out."""
