"""A made-up poll, by arithmetic rather than chance, so that survey.R builds the very same one."""

import numpy as np
import polars as pl

VOTE = {"own": {"from": "vote", "values": {"D": "dem", "R": "rep", "L": "other", "unsure": "undecided"}}}


def poll():
    i = np.arange(1, 241)

    def pick(labels, step, modulus):
        return [labels[each] for each in (i * i * step + i) % modulus % len(labels)]

    social_dem = i * 37 % 81
    return pl.DataFrame(
        {
            "weight": (i * 17 % 23) ** 2 / 100,  # some are 0
            "vote": pick(["D", "R", "D", "R", "L", "unsure", None], 3, 101),
            "own_turnout": i * 13 % 11 * 10,
            "social_dem": social_dem,
            "social_rep": 100 - social_dem,
            "sex": pick(["f", "m"], 5, 97),
            "area": pick(["city", "city", "suburb", "country", None], 7, 89),
            "approve": pick(["yes", "no", "no", None], 11, 83),
        }
    )
