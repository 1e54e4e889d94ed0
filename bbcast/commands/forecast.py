"""The tables of `forecast` and `national`, from one pass over the waves and one set of draws."""

from collections import defaultdict
from collections.abc import Collection

import polars as pl

from bbcast.arrays import Floats
from bbcast.commands.details import WaveFacts
from bbcast.commands.point_forecasts import national_refusal, point_forecasts
from bbcast.commands.request import Request, missing_tables, schemas
from bbcast.commands.study import Study
from bbcast.commands.tracker import Tracker
from bbcast.commands.wave_outcomes import WaveOutcomes
from bbcast.errors import BbcastError
from bbcast.methods import METHODS
from bbcast.methods.core.swing import Swing
from bbcast.outcomes.scoring import national_accuracy, state_accuracy
from bbcast.result import Result, Rows, frame


def forecast_tables(study: Study, wanted: Collection[str], national: bool) -> Result:
    """The `wanted` tables, of the nation or of each state."""
    if national:
        return forecast_results(study, Request(nation=wanted))["national"]
    return forecast_results(study, Request(states=wanted))["forecast"]


def forecast_results(study: Study, request: Request) -> dict[str, Result]:
    """The results of `forecast` and `national`, by those names, as far as the request asks for them.

    If it asks for both and a wave has no national forecast, a note says so and only the states' result is given.
    """
    missing = missing_tables(study)
    if study.since and "change" in missing:
        raise BbcastError(f"--since needs {missing['change']}")
    possible = request.without(missing)
    collectors = [_Collector(study, national) for national in (False, True) if request.of(national)]
    beyond_points = {*possible.states, *possible.nation} - {"swing"}
    for_draws = study.settings.draws > 0 and bool(beyond_points or study.given)
    for forecasts in point_forecasts(study, not request.states, for_draws):
        refusal = national_refusal(forecasts, study.log) if len(collectors) == 2 else None
        if refusal:
            study.log.note(f"There are no national figures: {refusal.cause}.")
            possible = possible._replace(nation=())
            collectors.pop()
        wave = WaveOutcomes(study, forecasts, possible)
        for collector in collectors:
            collector.add(wave)
    return {each.command: each.result(request.of(each.national), dict(missing)) for each in collectors}


class _Collector:
    """The rows of one command's tables, gathered wave by wave."""

    def __init__(self, study: Study, national: bool) -> None:
        self.study, self.national = study, national
        self.command = "national" if national else "forecast"
        self._rows: dict[str, Rows] = defaultdict(list)
        self._tracker = Tracker(study, national)
        self._swings: dict[str, Swing] = {}
        self._latest: dict[str, WaveFacts] = {}
        self._college_draws: dict[str, dict[str, Floats]] = {}

    def add(self, wave: WaveOutcomes) -> None:
        for name, columns in [*wave.rows(self.national), *self._tracker.rows(wave)]:
            self._rows[name].append({"wave": wave.label} | columns)
        if swing := wave.swing():
            self._swings[wave.label] = swing
        if wave.is_latest:
            self._latest[wave.label] = wave.facts()
            self._college_draws[wave.label] = wave.college_draws()

    def result(self, wanted: Collection[str], missing: dict[str, str]) -> Result:
        main = "national" if self.national else "states"
        tables = {}
        for name, schema in schemas(self.study.election.options, self.national).items():
            if name in (main, "since_first", *wanted):
                table = frame(schema, self._rows.pop(name, []))
                tables[name] = table if name == "races" else self._by_state(table)
        if "accuracy" in wanted:
            tables["accuracy"] = national_accuracy(tables[main]) if self.national else state_accuracy(tables[main])
        if not self._swings:
            missing["swing"] = METHODS["baseline"].needs
        if "seats" in wanted and tables["seats"].is_empty():
            missing.setdefault("seats", "a forecast of every region that has seats")
        details = self.study.details()._replace(
            swings=self._swings,
            latest=self._latest,
            college_draws=self._college_draws,
            since_first=tables["since_first"],
            asked_differently=self._tracker.asked_differently,
        )
        return self.study.result({name: tables[name] for name in wanted}, missing, details)

    def _by_state(self, table: pl.DataFrame) -> pl.DataFrame:
        """The table with each state's rows together, within each wave."""
        if "state" not in table.columns or table.is_empty():
            return table
        order = pl.Enum(self.study.election.sorted_names)
        return table.sort(pl.col("wave").rle_id(), pl.col("state").cast(order), maintain_order=True)
