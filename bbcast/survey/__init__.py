"""Tables to waves: the codebook, the rules for answers and regions, and the problems found."""
