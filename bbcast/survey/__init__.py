"""Tables to waves: the fields, the codebook, the rules for answers, and an account of every row."""
