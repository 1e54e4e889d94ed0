"""Arrays in, arrays out. Forecast arrays are (option, draw, state), and the point forecast is one draw."""
