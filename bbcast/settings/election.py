"""The options that give an election's tables."""

from bbcast.settings.options import Input, Options, option, option_group

ELECTION = "Election"
ELECTIONS = (*(f"us-president-{year}" for year in range(1988, 2029, 4)), "us-house-2018")
ELECTIONS_IN_BRIEF = "us-president-1988 to us-president-2028, or us-house-2018"


@option_group
class ElectionOptions(Options):
    """A preset, and the files that take the place of its tables."""

    election: str | None = option(None, ELECTION, "NAME", f"Bundled tables: {ELECTIONS_IN_BRIEF}.", ELECTIONS)
    results: "Input | None" = option(None, ELECTION, "FILE", "Results to score against: state, a column per option.")
    baseline: "Input | None" = option(None, ELECTION, "FILE", "The previous result, laid out as --results.")
    polls: "Input | None" = option(None, ELECTION, "FILE", "A poll average in percent, laid out as --results.")
    population: "Input | None" = option(None, ELECTION, "FILE", "Adults per region: state, adults.")
    electoral_votes: "Input | None" = option(None, ELECTION, "FILE", "Votes per region: state, votes.")
    demographics: "Input | None" = option(None, ELECTION, "FILE", "Population shares: state, variable, level, share.")
    margin: str | None = option(None, ELECTION, "A,B", "The margin is A minus B; blocs as s+v,m+kd.")
