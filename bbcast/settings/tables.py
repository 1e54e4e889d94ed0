"""The names of each command's tables. The first is its main one."""

TABLES = {
    "fit": ("parameters", "weights"),
    "forecast": ("states", "accuracy", "shares", "change", "draws", "swing", "races", "trend"),
    "national": ("national", "accuracy", "shares", "change", "college", "swing", "races", "seats", "trend"),
    "hidden-voters": ("prevalence", "states", "poll_error", "split", "regression"),
    "representativeness": ("demographics", "split"),
    "check": ("questions", "problems", "states", "columns", "rows"),
    "codebook": ("columns",),
    "topline": ("topline", "margins", "sample", "groups"),
    "weight": ("wave", "balance"),
    "simulate": ("wave",),
    "pivot": ("estimates", "accuracy", "reduction", "posterior", "deviation"),
}
