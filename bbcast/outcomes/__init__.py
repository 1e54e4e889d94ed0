"""What follows from any forecast, whatever its method: scores, moves and the electoral college."""
