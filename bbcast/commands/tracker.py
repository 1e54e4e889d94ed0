"""The tables that look from one wave back to earlier ones: `change` and `trend`."""

from collections.abc import Iterator

import numpy as np

from bbcast.commands.study import Study
from bbcast.commands.wave_outcomes import WaveOutcomes
from bbcast.methods.core.dates import days_between
from bbcast.methods.core.forecast import Forecast
from bbcast.methods.core.model import Model
from bbcast.outcomes.change import Move, moves_between
from bbcast.outcomes.smoothing import Smoother
from bbcast.outcomes.tables import Columns
from bbcast.outcomes.trend import smoothed, trend_columns


class Tracker:
    """Follows the nation or the states through the waves. It holds a wave only while a later one needs it."""

    def __init__(self, study: Study, national: bool) -> None:
        self._study, self._national = study, national
        series = study.series
        self._compared_with = series.since(study.since) if study.since else series.previous
        self._first_of: dict[str, str] = {}  # by each poll's latest wave, unless that is the one before it
        if not study.since:
            self._first_of = {poll[-1]: poll[0] for poll in series.polls if len(poll) > 2}
        self.asked_differently: set[tuple[str, str]] = set()  # pairs of an earlier wave and a later
        self._to_come = {wave.label for wave in study.waves}
        self._models: dict[str, Model] = {}
        self._smoothers: dict[str, dict[str, Smoother]] = {}  # by wave and method

    def rows(self, wave: WaveOutcomes) -> Iterator[tuple[str, Columns]]:
        """The next wave's runs of rows, each with its table's name."""
        wanted = wave.request.of(self._national)
        forecasts = [each for each in wave.forecasts(self._national) if wave.is_drawn(each)]
        previous = self._study.series.previous.get(wave.label)
        compared = self._compared_with.get(wave.label) if "change" in wanted else None
        moves = {}
        if compared:
            moves = self._moves(compared, wave, forecasts)
            yield from self._change_rows("change", compared, wave, forecasts, moves)
        if "trend" in wanted:
            if previous != compared:
                moves = self._moves(previous, wave, forecasts, for_test=False) if previous else {}
            yield from self._trend_rows(previous, wave, forecasts, moves)
        first = self._first_of.get(wave.label)
        if first and compared and "trend" in wanted:
            chosen = [each for each in forecasts if wave.is_chosen(each)]
            yield from self._change_rows("since_first", first, wave, chosen, self._moves(first, wave, chosen))
        self._remember(wave)

    def _moves(
        self, earlier: str, wave: WaveOutcomes, forecasts: list[Forecast], for_test: bool = True
    ) -> dict[str, Move]:
        methods = [forecast.method for forecast in forecasts]
        return moves_between(self._models[earlier], wave.model, methods, self._national, self._study.log, for_test)

    def _change_rows(
        self, table: str, earlier: str, wave: WaveOutcomes, forecasts: list[Forecast], moves: dict[str, Move]
    ) -> Iterator[tuple[str, Columns]]:
        for forecast in forecasts:
            if move := moves.get(forecast.method):
                if not move.asked_the_same:
                    self.asked_differently.add((earlier, wave.label))
                shown = wave.shown(forecast, self._national)
                shown = shown[~np.isnan(move.change[shown])]
                keys = {"previous": earlier, "state": self._study.names[shown], "method": forecast.method}
                yield table, keys | move.columns(shown)

    def _trend_rows(
        self, previous: str | None, wave: WaveOutcomes, forecasts: list[Forecast], moves: dict[str, Move]
    ) -> Iterator[tuple[str, Columns]]:
        study = self._study
        earlier = self._smoothers.get(previous, {}) if previous else {}
        days = days_between(self._models[previous].sample.wave, wave.model.sample.wave) if previous else 0
        smoothers = self._smoothers[wave.label] = {}
        for forecast in forecasts:
            method, move = forecast.method, moves.get(forecast.method)
            margin = 100 * study.election.margin_of(forecast.point)
            smoothers[method] = smoothed(earlier.get(method), margin, move, study.settings.drift**2 * days)
            drawn, shown = wave.summary(method, self._national), wave.shown(forecast, self._national)
            assert drawn is not None
            keys = {"state": study.names[shown], "method": method}
            yield "trend", keys | trend_columns(smoothers[method], margin, move, drawn, shown)

    def _remember(self, wave: WaveOutcomes) -> None:
        self._models[wave.label] = wave.model
        self._to_come.remove(wave.label)
        links = self._study.series.previous, self._compared_with, self._first_of
        needed = {link[later] for link in links for later in self._to_come if later in link}
        for label in self._models.keys() - needed:
            del self._models[label]
            self._smoothers.pop(label, None)
