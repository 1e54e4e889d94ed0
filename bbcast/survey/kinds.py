"""The kinds of problem that a wave file can have."""

from bbcast.io.problems import Kind

_DECLARE = "Correct it, or list it under missing in a codebook"

NO_NUMBER = Kind("answer", "left out", "the cell is not a number", _DECLARE)
UNLISTED = Kind("answer", "left out", "the codebook does not list the cell", "Add it to the key's values or missing")
OUT_OF_RANGE = Kind("answer", "left out", "the cell is outside 0 to 100%", _DECLARE)
BAD_TOTAL = Kind("answer", "left out", "the total is outside 80 to 120%", "Check the boxes, and that none is missing")
NO_LEVEL = Kind("answer", "left out", "the cell names no known option or level", "Map it with values in a codebook")
NO_COUNT = Kind("answer", "left out", "the count is negative or not a number", _DECLARE)
RESCALED = Kind("answer", "rescaled", "the total is not 100%", level="note")
BLANK_BOX = Kind("answer", "filled in", "a blank box beside filled ones counts as 0", level="note")
BLANK_TURNOUT = Kind("answer", "filled in", "a blank turnout takes the wave's mean", level="note")

BAD_WEIGHT = Kind(
    "row",
    "left out of weighted figures",
    "the weight is blank, negative or not a number",
    "Give each row a weight, or pass --weighting none",
)
NO_REGION = Kind("row", "left out", "the region is blank", "Fill it in, or delete the row")
NOT_A_STATE = Kind(
    "row",
    "left out",
    "the region is not a US state",
    "Give a state's name or postal code. For another country, give its regions with --population",
)
STRAY_WAVE = Kind(
    "row", "left out", "so few rows have this wave that it looks mistyped", "Correct it, or pick that wave with --where"
)
NO_WAVE = Kind("row", "left out", "the wave is blank", "Fill it in, or delete the row")
NO_DATE = Kind(
    "row",
    "left out",
    "the date is blank or not a date",
    "Write dates as YYYY-MM-DD, or give their format in a codebook",
)
REPEATED_ID = Kind("row", "left out", "another row of the wave has the same id", "Give each respondent one row a wave")
SUPERSEDED = Kind("row", "left out", "the respondent answered again later in the wave")


def beside_the_forecast(kind: Kind) -> Kind:
    """The same problem in a column that only a side analysis reads, where it is no more than a note."""
    return kind._replace(effect=f"to questions that the forecast does not use {kind.effect}", level="note")
