"""The states that a made-up panel lives in: their people, their vote, and how the poll misses it."""

from dataclasses import dataclass

import numpy as np

from bbcast.arrays import Floats
from bbcast.elections.demographics import VARIABLES, Demographics
from bbcast.elections.presets import PRESETS, bundled, election_day
from bbcast.elections.sources import preset_population
from bbcast.io.problems import Log

OPTIONS = ("dem", "rep", "other")

# These are margins, as fractions.
_NATIONAL_BIAS = (0.025, 0.045)  # towards dem, like the bundled poll averages
_STATE_TILT = 0.14  # a state's few panellists are no random sample of it
_NATIONAL_DRIFT, _STATE_DRIFT = 0.03, 0.047  # from the baseline, for an election still to come


@dataclass(frozen=True)
class Country:
    """Arrays end in the state. Margins are dem − rep over dem + rep."""

    states: list[str]
    adults: Floats  # fractions of the nation
    levels: dict[str, list[str]]  # of age and education
    demographics: dict[str, Floats]  # (level, state)
    margin: Floats
    other: Floats
    past_margin: Floats
    past_other: Floats
    poll_error: Floats  # of the published average, 0 where there is none
    bias: float  # shared by the three questions
    tilt: Floats  # how far each state's panellists lean from the state

    @property
    def nation(self) -> float:
        return float(self.adults @ self.margin)


def make_country(election: str, rng: np.random.Generator) -> Country:
    preset = PRESETS[election]
    states = [row["state"] for row in bundled("states")]
    population = preset_population(preset)
    by_state = dict(zip(population.labels["state"], population.numbers["adults"], strict=True))
    adults = np.array([by_state[state] for state in states])
    adults /= adults.sum()

    def state_errors(sd: float) -> Floats:
        """Wider in small states, and 0 over the nation."""
        errors = rng.normal(0, sd, len(states)) * np.minimum((adults * len(states)) ** -0.25, 1)
        return np.asarray(errors - adults @ errors)

    # A midterm has no baseline, but its voters still recall the last presidential race.
    past_margin, past_other = _result(preset.baseline or f"us-president-{election_day(election).year - 2}", states)
    margin, other = _result(preset.results, states)
    drifted = past_margin + rng.normal(0, _NATIONAL_DRIFT) + state_errors(_STATE_DRIFT)
    dem, rep = _by_state("polls", states, ["dem", "rep"], year=preset.polls)
    census = Demographics.load(None, Log())
    levels = {name: census.levels(name) for name in VARIABLES}
    demographics = {}
    for name in VARIABLES:
        by_level = [_by_state("demographics", states, ["share"], level=level) for level in levels[name]]
        demographics[name] = np.vstack(by_level)
    return Country(
        states=states,
        adults=adults,
        levels=levels,
        demographics=demographics,
        margin=np.where(np.isnan(margin), drifted, margin),
        other=np.where(np.isnan(other), past_other, other),
        past_margin=past_margin,
        past_other=past_other,
        poll_error=np.nan_to_num((dem - rep) / (dem + rep) - margin),
        bias=rng.uniform(*_NATIONAL_BIAS),
        tilt=state_errors(_STATE_TILT),
    )


def _result(election: str | None, states: list[str]) -> tuple[Floats, Floats]:
    dem, rep, other = _by_state("results", states, list(OPTIONS), election=election)
    return (dem - rep) / (dem + rep), other / (dem + rep + other)


def _by_state(table: str, states: list[str], columns: list[str], **where: str | None) -> Floats:
    """(column, state) from the matching rows of a bundled table; NaN where a state has none."""
    rows = {row["state"]: row for row in bundled(table) if where.items() <= row.items()}
    return np.array([[float(rows.get(state, {}).get(column, "nan")) for state in states] for column in columns])
