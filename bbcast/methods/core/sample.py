"""A wave as the methods see it: its sums per state, with the election and the settings."""

from functools import cached_property

import numpy as np

from bbcast.arrays import Bools, Floats, group_sums, ratio
from bbcast.elections.election import Election
from bbcast.settings import Settings
from bbcast.settings.reading import QUESTIONS
from bbcast.stats.fit import Fit, Moments, degrees_of_freedom, fit, moments, needs_pooling
from bbcast.stats.noise import answer_covariance
from bbcast.stats.poll import Poll
from bbcast.stats.sampling import matrix_root
from bbcast.stats.terms import Terms
from bbcast.stats.totals import add_up
from bbcast.survey.wave import Wave

TINY = 1e-150  # a sum of weights whose square would round to 0


class Sample:
    """Arrays end in the state. Those by question cover the questions `asked`."""

    def __init__(
        self, wave: Wave, poll: Poll, election: Election, settings: Settings, draws: bool = False, days: float = 0
    ) -> None:
        self.days = days  # from the interviews to the day that is forecast
        self.wave, self.poll, self.election, self.settings = wave, poll, election, settings
        self.asked = list(poll.questions)
        self.positions = [QUESTIONS.index(question) for question in self.asked]
        self.terms = Terms(poll)
        self.totals = add_up(self.terms.of, self.terms.count, poll.region, poll.regions, draws, self.terms.answer_rows)
        self.sums = self.terms.sums(self.totals.sums)
        self.sizes = self.terms.sizes(self.totals.sizes)
        self.squares = self.terms.sizes(self.totals.squares)
        self.people = group_sums(poll.region, poll.regions)
        self.complete = self.sums.complete[0]  # how many answered every question

    @property
    def population(self) -> Floats:
        """How much each state counts in the nation: its adults, or with none known, its sum of survey weights."""
        return self.sizes.weight if self.election.population is None else self.election.population

    @cached_property
    def region_sizes(self) -> Floats:
        """What coverage is judged by: the population, or with none known, what the baseline shows of it."""
        baseline, weights = self.election.baseline, self.sizes.weight
        if self.election.population is not None or baseline is None:
            return self.population
        listed = ~np.isnan(baseline.states[0])
        polled = listed & (weights > 0)
        if not polled.any():
            return weights
        if baseline.votes is None:  # an unpolled region is taken to be of average size
            return np.where(listed & ~polled, weights[polled].mean(), weights)
        return np.where(listed, baseline.votes, weights * baseline.votes[polled].sum() / weights[polled].sum())

    @cached_property
    def weighted_states(self) -> bool:
        """Whether a state's own figure is the survey-weighted one. The paper's are not, in a national US poll."""
        weighting = self.settings.weighting
        if weighting == "all" or self.poll.weight is None:
            return True
        return weighting == "auto" and not self.election.covers_us(self.people)

    @property
    def state_error(self) -> float:
        """As a fraction. A poll without regions has only the shared error."""
        return 0 if self.election.regions.whole else self.settings.state_error / 100

    @property
    def drift(self) -> float:
        """The variance that a margin gains between the interviews and the day that is forecast."""
        return (self.settings.drift / 100) ** 2 * self.days

    def has_answers(self, weighted: bool) -> Bools:
        """By question: whether anyone in the state gave an answer that carries weight."""
        return (self.sizes.weighted if weighted else self.sizes.plain) > TINY

    def answered(self, weighted: bool) -> Floats:
        """By question: how many people answered, leaving out those of weight 0 if `weighted`."""
        return self._answered[weighted]

    @cached_property
    def _answered(self) -> dict[bool, Floats]:
        poll = self.poll
        weightless = False if poll.weight is None else poll.weight <= 0
        plain, weighted = [], []
        for answers in poll.questions.values():
            blank = ~np.logical_or.reduce([box > 0 for box in answers.boxes])
            plain.append(self.people - group_sums(poll.region[blank], poll.regions))
            weighted.append(self.people - group_sums(poll.region[blank | weightless], poll.regions))
        return {False: np.array(plain), True: np.array(weighted)}

    def effective(self, weighted: bool, pooled: Bools | None = None) -> Floats:
        """By question: Kish's effective size, turnout included, of each state or of the `pooled` states as one."""
        sizes = self.sizes.weighted if weighted else self.sizes.plain
        squares = self.squares.weighted if weighted else self.squares.plain
        if pooled is not None:
            sizes, squares = sizes @ pooled[:, None], squares @ pooled[:, None]
        return ratio(sizes**2, squares, 0)

    @cached_property
    def moments(self) -> Moments:
        return moments(self.sums, self.asked, self.complete)

    @cached_property
    def fit(self) -> Fit | None:
        """The paper's fit, which needs the winner question and one other."""
        if "winner" not in self.asked or len(self.asked) == 1:
            return None
        pooled = needs_pooling(self.moments.cross, self.asked, self.complete)
        return fit(self.moments, self.complete, pooled | (self.settings.slopes == "pooled"))

    @cached_property
    def answer_root(self) -> Floats:
        """A root of the covariance, within states, of one person's answers. Only a sample made for draws has it."""
        sums = self.totals.sums[self.terms.answer_rows, 0]
        scatter = self.totals.products - ratio(sums, self.complete, 0) @ sums.T
        return matrix_root(answer_covariance(scatter, degrees_of_freedom(self.complete), self.poll.options))
