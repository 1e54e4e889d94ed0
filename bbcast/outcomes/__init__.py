"""What follows from any forecast, whatever its method: scores, moves, trends, the electoral college and seats."""
