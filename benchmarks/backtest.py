"""Every method on real polls whose results are known:  python -m benchmarks.backtest FOLDER

A poll is a CSV file whose name ends in its year, with the columns state, weight, vote and perhaps past_vote. One
named like canada2015.csv needs canada2015_results.csv and an earlier year's results. Any other is of a US
presidential election.
"""

import argparse
import re
import sys
import warnings
from pathlib import Path

import polars as pl

import bbcast
from bbcast.elections.presets import bundled
from bbcast.errors import DataWarning

CODEBOOKS = Path(__file__).parent.parent / "docs" / "codebooks"
WITHOUT_RECALL = "anchored, no past vote"


def polls_in(folder):
    """The US polls and the Canadian ones, each in order of year."""
    paths = sorted((path for path in folder.glob("*.csv") if re.search(r"\d{4}$", path.stem)), key=_year_and_name)
    canadian = [path for path in paths if path.stem.startswith("canada")]
    return [path for path in paths if path not in canadian], canadian


def _year_and_name(path):
    return path.stem[-4:], path.stem


def settings_for(path):
    if not path.stem.startswith("canada"):
        return {"map": CODEBOOKS / "backtest-us.toml", "election": f"us-president-{path.stem[-4:]}"}
    results = path.with_name(f"{path.stem}_results.csv")
    baseline = max(each for each in path.parent.glob("canada*_results.csv") if each < results)
    tables = {"results": results, "baseline": baseline}
    return {"map": CODEBOOKS / "backtest-canada.toml", "margin": "liberal,conservative"} | tables


def scores(path, draws=1000):
    """A row for each method: its errors in the states and in the nation."""
    poll, settings = pl.read_csv(path), settings_for(path) | {"draws": draws}

    def scored(wave):
        states = bbcast.forecast(wave, table="accuracy", **settings)["accuracy"]
        nation = bbcast.national(wave, table="national", **settings)["national"]
        nation = nation.select("method", "margin", "actual_margin", national_error=pl.col("margin_error").abs())
        return states.join(nation, on="method", how="left", maintain_order="left")

    without = scored(poll.drop("past_vote", strict=False)).filter(method="anchored")
    every = pl.concat([scored(poll), without.with_columns(method=pl.lit(WITHOUT_RECALL))])
    return every.with_columns(poll=pl.lit(path.stem))


def other_coverage(path, draws=1000):
    """In a US poll, the fraction of states whose result for `other` is inside the anchored forecast's interval."""
    settings = settings_for(path) | {"draws": draws, "method": "anchored"}
    shares = bbcast.forecast(path, table="shares", **settings)["shares"].filter(option="other")
    actual = {}
    for row in bundled("results"):
        if row["election"] == settings["election"]:
            actual[row["state"]] = 100 * int(row["other"]) / sum(int(row[each]) for each in ("dem", "rep", "other"))
    return shares.select(pl.col("state").replace_strict(actual).is_between("low", "high").mean()).item()


def means(table):
    figures = pl.mean("states", "margin_mae", "share_mae", "national_error", "coverage")
    return table.group_by("method", maintain_order=True).agg(pl.len().alias("polls"), figures)


def us_misses(table):
    """The targets that the recommended forecast misses, as means over the US polls."""
    by_method = {row["method"]: row for row in means(table).to_dicts()}
    anchored = by_method["anchored"]
    met = {
        "a state margin error of 4.1 at most": anchored["margin_mae"] <= 4.1,
        "a national error of 2.0 at most": anchored["national_error"] <= 2.0,
        "80% intervals that hold 75 to 90%": 0.75 <= anchored["coverage"] <= 0.90,
        "4.4 at most without past vote": by_method[WITHOUT_RECALL]["margin_mae"] <= 4.4,
    }
    return [target for target, is_met in met.items() if not is_met]


def canadian_misses(table):
    errors = dict(means(table).select("method", "share_mae").rows())
    return [] if errors["anchored"] < errors["own"] else ["a lower share error than own intention's in Canada"]


def show(title, table, error):
    anchored = table.filter(method="anchored").select("poll", "coverage", "margin", "actual_margin")
    by_poll = table.pivot("method", index="poll", values=error).join(anchored, on="poll", maintain_order="left")
    style = {"tbl_formatting": "ASCII_MARKDOWN", "tbl_hide_column_data_types": True, "tbl_hide_dataframe_shape": True}
    with pl.Config(**style, tbl_rows=-1, tbl_cols=-1, tbl_width_chars=200, float_precision=2):
        print(f"{title}: {error} by method, then anchored's coverage and national margin\n\n{by_poll}\n")
        print(f"Means. Methods with different numbers of polls or states are not scored alike.\n\n{means(table)}\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    us, canadian = polls_in(folder)
    if not us and not canadian:
        sys.exit(f"There are no polls in {folder}. Give their folder, as in: make backtest POLLS=FOLDER")
    warnings.simplefilter("ignore", DataWarning)
    missed = []
    groups = [("US", us, "margin_mae", us_misses), ("Canada", canadian, "share_mae", canadian_misses)]
    for title, paths, error, misses in groups:
        if paths:
            table = pl.concat(scores(path) for path in paths)
            show(title, table, error)
            missed += misses(table)
    if us:
        held = sum(map(other_coverage, us)) / len(us)
        print(f"US: the anchored forecast's 80% intervals for other held {held:.0%} of states.")
    if missed:
        sys.exit(f"Missed: {'; '.join(missed)}.")


if __name__ == "__main__":
    main()
