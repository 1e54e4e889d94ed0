"""One wave's forecasts and what its draws show, as the rows of the tables that are asked for."""

import math
from collections.abc import Iterator

import numpy as np

from bbcast.arrays import Floats, Ints
from bbcast.commands.details import WaveFacts
from bbcast.commands.request import Request
from bbcast.commands.study import Study
from bbcast.elections.options import OTHER
from bbcast.errors import BbcastError, listed, wave_name
from bbcast.methods import BEST_FIRST, METHODS
from bbcast.methods.core.forecast import Forecast, WaveForecasts
from bbcast.methods.core.swing import Swing
from bbcast.outcomes import tables
from bbcast.outcomes.college import College
from bbcast.outcomes.draws import Outcomes, run_draws
from bbcast.outcomes.given import FEWEST_DRAWS
from bbcast.outcomes.seats import Seats
from bbcast.outcomes.summary import Summary
from bbcast.outcomes.tables import Columns

_NEED_STATE_INTERVALS = {"states", "accuracy", "shares", "draws", "trend"}
_NEED_NATIONAL_INTERVALS = {"national", "shares", "trend"}


class WaveOutcomes:
    """Making one runs the draws, for just the tables and methods that the request needs in this wave."""

    def __init__(self, study: Study, forecasts: WaveForecasts, request: Request) -> None:
        self._study, self._election, self._settings = study, study.election, study.settings
        self.model, self.label = forecasts.model, forecasts.label
        self.is_latest = self.label in study.series.latest
        self.request = request if self.is_latest else request.of_earlier_wave()
        self._states = {each.method: each for each in forecasts.states}
        self._nation = {each.method: each for each in forecasts.nation}
        self._kept_states = {each.method for each in forecasts.kept(national=False)}
        self._kept_nation = {each.method for each in forecasts.kept(national=True)}
        self._outcomes = {method: self._plan(method) for method in self._states if not METHODS[method].yardstick}
        if self._settings.draws:
            run_draws(self.model, self._outcomes, study.given)
            self.model.sample.totals.samplers.clear()  # they are large, and a later wave may keep the model
        if study.given:
            self._keep_to_given()

    def forecasts(self, national: bool) -> list[Forecast]:
        """The nation's or the states' forecasts that --method keeps."""
        if national:
            return [each for each in self._nation.values() if each.method in self._kept_nation]
        return [each for each in self._states.values() if each.method in self._kept_states]

    def is_drawn(self, forecast: Forecast) -> bool:
        """Whether the request wants more of this forecast than its point."""
        if METHODS[forecast.method].yardstick:
            return False
        return self.is_latest or self.request.every_method or self.is_chosen(forecast)

    def is_chosen(self, forecast: Forecast) -> bool:
        """Whether it is recommended anywhere, or named after --method."""
        return bool(forecast.recommended.any()) or forecast.method in self._settings.methods

    def summary(self, method: str, national: bool) -> Summary | None:
        outcomes = self._outcomes.get(method, Outcomes())
        return outcomes.nation if national else outcomes.states

    def shown(self, forecast: Forecast, national: bool) -> Ints:
        """The states that get a row, in order. The nation is the state 0 of a national forecast."""
        return np.zeros(1, int) if national else self._election.in_order(forecast.kept(self._settings.methods))

    def rows(self, national: bool) -> Iterator[tuple[str, Columns]]:
        """Runs of rows, each with its table's name."""
        election, level, wanted = self._election, self._settings.level, self.request.of(national)
        if self.model.swing and election.margin:
            yield "swing", tables.swing_columns(self.model.swing, election)
        for forecast in self.forecasts(national):
            key = {"method": forecast.method}
            shown, drawn = self.shown(forecast, national), self.summary(forecast.method, national)
            main = tables.main_columns(forecast, drawn, shown, election)
            scores = tables.score_columns(forecast, shown, election, national)
            yield "national" if national else "states", key | main | scores
            if "shares" in wanted:
                yield "shares", key | tables.share_columns(forecast, drawn, shown, election)
            if "draws" in wanted and drawn:
                yield "draws", key | tables.draw_columns(drawn, shown, election)
        for forecast in self.forecasts(national=False):
            key = {"method": forecast.method}
            outcomes = self._outcomes.get(forecast.method, Outcomes())
            if "college" in wanted and outcomes.college:
                yield "college", key | outcomes.college.columns(level)
            if "races" in wanted and self.is_drawn(forecast):
                shown = self.shown(forecast, national=False)
                yield "races", key | tables.race_columns(forecast, outcomes.states, outcomes.college, shown, election)
            if "seats" in wanted and outcomes.seats:
                nation = self._nation[forecast.method]
                yield "seats", key | outcomes.seats.columns(forecast.point, nation.point, level)

    def college_draws(self) -> dict[str, Floats]:
        """By method, the electoral votes by (contender, draw)."""
        return {method: each.college.won for method, each in self._outcomes.items() if each.college}

    def facts(self) -> WaveFacts:
        effective_n = {}
        for method in self._outcomes:
            estimator = self.model.estimators[method]
            effective_n[method] = float(estimator.effective(estimator.weighted_states, self._states[method].known)[0])
        covers_nation = any(each.recommended.any() for each in self._nation.values())
        return WaveFacts(covers_nation, effective_n, {method: each.count for method, each in self._outcomes.items()})

    def swing(self) -> Swing | None:
        """How a baseline was moved, if one was. The poll's own figure is one that a table has, where there is one."""
        swing = self.model.swing
        if swing is None or self._study.given:
            return swing
        moved = self._states[swing.method].known
        of_the_poll = [method for method in BEST_FIRST if method != swing.method]
        candidates = []
        if moved.sum() == 1:
            candidates = [self._states[method].point[:, moved] for method in of_the_poll if method in self._states]
        elif swing.method in self._nation:
            candidates = [self._nation[method].point for method in of_the_poll if method in self._nation]
        known = [shares[:, 0] for shares in candidates if not np.isnan(shares).any()]
        return swing._replace(poll=known[0]) if known else swing

    def _plan(self, method: str) -> Outcomes:
        """What to gather from a method's draws."""
        request, outcomes = self.request, Outcomes()
        states, nation = self._states[method], self._nation.get(method)
        of_states = method in self._kept_states and self.is_drawn(states)
        of_nation = nation is not None and method in self._kept_nation and self.is_drawn(nation)
        if of_nation and "seats" in request.nation:
            outcomes.seats = self._seats(states)
        if not self._settings.draws:
            return outcomes

        is_what_if = self._study.given is not None  # it moves the point forecasts too
        with_races = "races" in (*request.states, *request.nation)
        for_states = with_races or not _NEED_STATE_INTERVALS.isdisjoint(request.states)
        if (of_states and for_states) or (is_what_if and (of_states or of_nation)):
            with_shares, with_draws = "shares" in request.states, "draws" in request.states
            outcomes.states = Summary(self._election, self._settings, len(states.known), with_shares, with_draws)
        if of_nation and (is_what_if or not _NEED_NATIONAL_INTERVALS.isdisjoint(request.nation)):
            outcomes.nation = Summary(self._election, self._settings, 1, "shares" in request.nation)
        if of_states and (with_races or "college" in request.nation):
            outcomes.college = self._college(states, with_races)
        return outcomes

    def _college(self, states: Forecast, with_tipping: bool) -> College | None:
        election, log = self._election, self._study.log
        assert election.electoral_votes is not None
        if not election.regions.us and len(set(election.options) - {OTHER}) > 2:
            log.warn(
                "--electoral-votes gives all of a region's votes to its leader, as in a US presidential election. "
                "For seats in proportion to the vote, give that file to --seats instead."
            )
        if not self._covers(states, election.electoral_votes, "The electoral college"):
            return None
        return College(election, election.electoral_votes, with_tipping)

    def _seats(self, states: Forecast) -> Seats | None:
        election, parliament = self._election, self._election.parliament
        assert parliament is not None
        if parliament.by_region is not None and not self._covers(states, parliament.by_region, "The seats table"):
            return None
        nation = self._nation[states.method]
        largest = max(nation.point[i, 0] for i, option in enumerate(election.options) if option != OTHER)
        if nation.recommended.any() and round(largest, 12) < parliament.threshold:
            cause = f"no party reaches --threshold {100 * parliament.threshold:g} in {wave_name(self.label)}"
            raise BbcastError(cause, "Give the percentage of the national vote that a party needs, such as 4")
        return Seats(parliament, election.options)

    def _covers(self, states: Forecast, votes: Floats, outcome: str) -> bool:
        """Whether it forecasts every state that has votes or seats. If not, a note on the nation says so."""
        missed = self._election.names[(votes > 0) & ~states.known]
        if len(missed) and self.request.nation:
            example = f"{states.method} in {self.label} has no {listed(missed, 4)}"
            self._study.log.note(f"{outcome} has no row for a method that misses a state.", example)
        return not len(missed)

    def _keep_to_given(self) -> None:
        """Makes each point forecast the mean of the draws that were kept, and drops a method that kept too few."""
        for method, outcomes in list(self._outcomes.items()):
            if outcomes.count < FEWEST_DRAWS:
                if outcomes.is_wanted:
                    self._report_too_few(method, outcomes.count)
                del self._outcomes[method], self._states[method]
                self._nation.pop(method, None)
                continue
            if outcomes.states:
                self._states[method] = self._states[method]._replace(point=outcomes.states.mean)
            if outcomes.nation:
                self._nation[method] = self._nation[method]._replace(point=outcomes.nation.mean)

    def _report_too_few(self, method: str, count: int) -> None:
        states, given = self._states[method], self._study.given
        assert given is not None
        lacking = [self._election.names[state] for state in given.winners if not states.known[state]]
        if lacking:
            cause = f"--given names {listed(lacking)}, which has no {method} forecast in {wave_name(self.label)}"
            cure = "Name a region that was polled"
        else:
            cause = (
                f"--given holds in only {count:,} of the {method} forecast's {self._settings.draws:,} draws "
                f"in {wave_name(self.label)}, and needs {FEWEST_DRAWS}"
            )
            cure = "Give something likelier"
            if count:
                enough = 2 * FEWEST_DRAWS * self._settings.draws / count  # twice, as the count is itself noisy
                cure = f"Try --draws {math.ceil(enough / 1000) * 1000}, or something likelier"
        if self.is_latest and self.is_chosen(states):
            raise BbcastError(cause, cure)
        text = f"A method has no rows where --given holds in under {FEWEST_DRAWS} of its draws."
        self._study.log.note(text, f"{method} in {self.label}")
