"""The table of `simulate`: who answers each wave, when, and with what."""

import math
from collections.abc import Sequence
from datetime import timedelta

import numpy as np
import polars as pl

from bbcast import progress
from bbcast.arrays import Floats, Ints, in_threads
from bbcast.elections.presets import election_day
from bbcast.errors import counted
from bbcast.io.problems import Log
from bbcast.io.sources import MAX_BYTES
from bbcast.result import Result
from bbcast.settings.simulation import MADE_UP, SimulationSettings
from bbcast.simulation.beliefs import form_beliefs
from bbcast.simulation.boxes import adding_up, rounded, typed
from bbcast.simulation.circles import circle_demographics, hidden_voters
from bbcast.simulation.country import OPTIONS, Country, make_country
from bbcast.simulation.panel import PAST_VOTES, Panel, recruit

_BLOCK = 50_000  # respondents made at a time, which keeps the working memory flat
_ANSWERING = 0.8  # of the panel, in any one wave
_MOOD = 0.007  # how far the national margin strays in a wave
_WAVE_DAYS = 14
_SURE_TO_VOTE = 0.85
_ROW_BYTES = 137  # as CSV


def simulate_waves(settings: SimulationSettings) -> Result:
    progress.now("Making up answers")
    day = election_day(settings.election)
    rng = np.random.default_rng([settings.seed, day.year])
    country = make_country(settings.election, rng)
    moods = rng.normal(0, _MOOD, settings.waves)
    labels = [f"wave{wave + 1}" for wave in range(settings.waves)]
    long_wave = math.ceil(settings.waves * 2 / 3) - 1  # the paper's fourth of six

    def block_waves(block: tuple[int, np.random.Generator]) -> list[pl.DataFrame]:
        start, rng = block
        n = min(_BLOCK, settings.respondents - start)
        first_id = round(start / _ANSWERING) + 1
        panel = recruit(country, first_id + np.arange(round(n / _ANSWERING)), rng)
        frames = []
        for wave, mood in enumerate(moods):
            people = panel.take(_who_answers(panel, n, rng))
            opening = np.datetime64(day - timedelta(_WAVE_DAYS * (settings.waves - wave)))
            # Evenly, so that the first and last day both occur and `--every 14d` finds the same waves.
            days = rng.permutation(np.linspace(0, _WAVE_DAYS - 1, n).round().astype(int))
            dates = opening + days.astype("timedelta64[D]")
            keys = [_labelled("wave", np.full(n, wave), labels), pl.Series("date", dates)]
            frames.append(pl.DataFrame(keys + _answers(country, people, mood, wave == long_wave, rng)))
        return frames

    starts = range(0, settings.respondents, _BLOCK)
    blocks = list(in_threads(block_waves, zip(starts, rng.spawn(len(starts)), strict=True)))
    table = pl.concat([block[wave] for wave in range(settings.waves) for block in blocks], how="diagonal")
    return _as_result(table, settings)


def _as_result(table: pl.DataFrame, settings: SimulationSettings) -> Result:
    """The table, marked as made up in a column, a note and its title."""
    what = f"{counted(settings.waves, 'wave')} of {counted(settings.respondents, 'respondent')}, {settings.election}"
    log = Log()
    log.note(f"These answers are made up ({what}). They say nothing about any election or method.")
    if table.height * _ROW_BYTES > MAX_BYTES:
        log.note("As one CSV file they are more than bbcast reads. Split it, or drop columns, first.")
    marked = table.select(pl.lit(True).alias(MADE_UP), pl.all())
    return Result({"wave": marked}, log.messages(), about={"title": f"Made-up answers: {what}"})


def _who_answers(panel: Panel, n: int, rng: np.random.Generator) -> Ints:
    reluctance = rng.standard_normal(len(panel.id)) - panel.keenness
    return np.sort(np.argsort(reluctance)[:n])


def _answers(country: Country, people: Panel, mood: float, is_long: bool, rng: np.random.Generator) -> list[pl.Series]:
    """One wave's columns. A long questionnaire also has the hidden-voter and circle questions."""
    n = len(people.id)
    beliefs = form_beliefs(country, people, mood, rng)
    percents = {
        **_by_option("own", adding_up(beliefs.own)),
        "own_turnout": np.where(rng.random(n) < _SURE_TO_VOTE, 100, rounded(0.95 * rng.beta(1.2, 0.8, n))),
        **_by_option("social", typed(beliefs.social, rng)),
        "social_turnout": rounded(rng.beta(4, 1.1, n)),
        **_by_option("winner", typed(beliefs.winner, rng)),
    }
    extra = {}
    if is_long:
        extra = hidden_voters(country, people, beliefs.social, rng) | circle_demographics(country, people, rng)
    return [
        pl.Series("id", people.id, pl.Int32),
        _labelled("state", people.state, country.states),
        pl.Series("weight", people.weight),
        *_whole_numbers(percents),
        _labelled("past_vote", people.past_vote, PAST_VOTES),
        pl.Series("contacts", people.contacts),
        _labelled("age", people.age, country.levels["age"]),
        _labelled("education", people.education, country.levels["education"]),
        *_whole_numbers(extra),
    ]


def _by_option(question: str, boxes: Floats) -> dict[str, Floats]:
    return {f"{question}_{option}": box for option, box in zip(OPTIONS, boxes, strict=True)}


def _whole_numbers(columns: dict[str, Floats]) -> list[pl.Series]:
    return [pl.Series(name, values, nan_to_null=True).cast(pl.Int16) for name, values in columns.items()]


def _labelled(name: str, indices: Ints, labels: Sequence[str]) -> pl.Series:
    """An enum takes a byte or two a row, where text takes sixteen."""
    return pl.Series(name, labels, pl.Enum(labels)).gather(indices)
