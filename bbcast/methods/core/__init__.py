"""What all methods share: a wave as they see it, a batch of its draws, and the running of them."""
