"""The anchored forecast written a second time, slowly: a loop per person, and every matrix in full.

It takes `tests.stats.plain`'s people and forecasts, and shares nothing with bbcast. Everything is in fractions.
"""

from types import SimpleNamespace

import numpy as np

from tests.helpers import QUESTIONS
from tests.stats import plain

US = {"recall_error": 0.05, "swing_error": 0.06, "spread": 0.04, "pull": 0.75}
ELSEWHERE = {"recall_error": 0.10, "swing_error": np.inf, "spread": None, "pull": 0}


def kish(sizes):
    return sum(sizes) ** 2 / sum(size**2 for size in sizes)


def sizes_of(group, question):
    return [(person["weight"] or 0) * person["turnout"][question] for person in group if question in person]


def level_signal(states, baseline, slopes):
    """By state: the swing, its sum of weights and its sampling variance."""
    mixes = plain.question_weights(states, slopes)
    mix = mixes.get("bootstrap") or mixes.get("fixed") or {}
    together, freedom = plain.pool(plain.complete(states))
    found = {}
    for state, group in states.items():
        means = {q: plain.single(group, q, True) for q in plain.asked(states)}
        usable = [q for q, mean in means.items() if mean is not None]
        if not usable:
            continue
        weights = np.array([q in usable for q in QUESTIONS]) / len(usable)
        if len(usable) == len(means) and state in mix:
            weights = mix[state]
        used = {q: weight for q, weight in zip(QUESTIONS, weights, strict=True) if weight > 0}
        variance = (2 * (np.tensordot(weights, together, 1) ** 2).sum() + 2) / (freedom + 2)
        found[state] = (
            sum(weight * means[q] for q, weight in used.items()) - baseline[state],
            sum(weight * sum(sizes_of(group, q)) for q, weight in used.items()),
            variance / min(kish(sizes_of(group, q)) for q in used),
        )
    return found


def last_vote(party, options, baseline, state):
    """A vote for a party that the baseline lacks is spread as the state's result. No test here also has `other`."""
    recalled = np.array(options) == party
    return recalled if any(shares @ recalled for shares in baseline.values()) else baseline[state]


def recall_signal(states, options, baseline):
    by_state, scatter, freedom = {}, 0, 0
    for state, group in states.items():
        voters = [person for person in group if "own" in person and person["past_vote"] in options]
        sizes = sizes_of(voters, "own")
        if sum(sizes):
            moves = np.array([person["own"] - (np.array(options) == person["past_vote"]) for person in voters])
            mean = np.average(moves, axis=0, weights=sizes)
            scatter += kish(sizes) * np.average(((moves - mean) ** 2).sum(1), weights=sizes)
            freedom += kish(sizes) - 1
            moves = [person["own"] - last_vote(person["past_vote"], options, baseline, state) for person in voters]
            by_state[state] = np.average(moves, axis=0, weights=sizes), sizes
    variance = (2 * scatter + 2) / (freedom + 2)
    return {state: (mean, sum(sizes), variance / kish(sizes)) for state, (mean, sizes) in by_state.items()}


def ramp(value, low, high):
    return min(max((value - low) / (high - low), 0), 1)


def scale_of(b, p, swings, respondents):
    """One option's h, from its baseline, and the level's swings and shares of respondents by region."""
    h = np.sqrt(b * (1 - b))
    h = h / (p @ h) if h.any() else np.ones(len(b))
    overall, away = respondents @ swings, h < 0.25
    if p[away].sum() <= 0.2:
        even = ramp(overall, 0.10, 0.15) if overall > 2 * p @ b else 0
    elif overall > 0 and respondents[away].any():
        even = ramp(np.average(swings[away], weights=respondents[away]), 0, overall)
    else:
        even = 0
    return (1 - even) * h / max(respondents @ h / 1.5, 1) + even


def anchored(states, options, votes, priors, traits=None, slopes="state", state_error=0.045, use_recall=True):
    """The `shares` by state, the `nation`, the `weights` of the sources and the `covariance` of the states' margins."""
    baseline = {state: counts / counts.sum() for state, counts in votes.items()}
    signals = {"level": (level_signal(states, baseline, slopes), 0.07)}
    if use_recall and (recall := recall_signal(states, options, baseline)):
        signals["recall"] = recall, priors["recall_error"]
    polled = list(signals["level"][0])
    is_nation = sum(votes[state].sum() for state in polled) >= 0.8 * sum(votes.values()).sum()
    area = list(votes) if is_nation else polled
    n, seen = len(area), [area.index(state) for state in polled]
    p = np.array([votes[state].sum() for state in area])
    p, b = p / p.sum(), np.array([baseline[state] for state in area])
    levels, respondents = np.zeros(b.shape), np.zeros(n)
    for state, (swing, size, _) in signals["level"][0].items():
        levels[area.index(state)], respondents[area.index(state)] = swing, size
    h = np.array([scale_of(b[:, k], p, levels[:, k], respondents / respondents.sum()) for k in range(len(options))]).T

    means, precisions, y, total = {}, {}, np.zeros(b.shape), np.zeros(n)
    for name, (by_state, error) in signals.items():
        swings, sizes, samplings = (np.array(each) for each in zip(*by_state.values(), strict=True))
        means[name] = sizes @ swings / sizes.sum()
        precisions[name] = 1 / (error**2 + state_error**2 * p @ p + sizes**2 @ samplings / sizes.sum() ** 2)
        for state, (swing, _, sampling) in by_state.items():
            i = area.index(state)
            y[i] += (swing - means[name] * h[i]) / (sampling + state_error**2)
            total[i] += 1 / (sampling + state_error**2)
    y, noise = y[seen] / total[seen, None], 1 / total[seen]

    spread = priors["spread"]
    if spread is None:
        spread = np.sqrt(max(np.average(2 * (y**2).sum(1) - noise, weights=1 / noise), 0.04**2))
    x = np.array([traits[state] for state in area]) if traits else np.zeros((n, 0))
    k = spread**2 * np.eye(n) + 0.10**2 * x @ x.T
    centring = np.eye(n) - np.outer(np.ones(n), p)
    centred = centring @ k @ centring.T
    lean = (b - p @ b)[seen]
    r = np.diag(noise) + 1 + 2 * 0.15**2 * lean @ lean.T
    gain = centred[:, seen] @ np.linalg.inv(centred[np.ix_(seen, seen)] + r)

    variance = 1 / sum(precisions.values())
    prior = priors["swing_error"] ** 2 + p @ k @ p
    last = sum(votes.values()) / sum(votes.values()).sum()
    expected = np.zeros(len(options))
    expected[:2] = priors["pull"] * (last[0] - last[1]) / 2 * np.array([-1, 1])
    gap = variance * sum(precisions[name] * means[name] for name in means) - expected
    thirds = range(2, len(options))
    contradicted = {i: ramp(abs(gap[i]) / (np.sqrt(prior + variance) / 2), 3, 3.5) for i in thirds}
    trust = 1 / (1 + variance / (prior + sum((contradicted[i] * gap[i]) ** 2 / 3 for i in thirds)))
    weights = {name: trust * precision * variance for name, precision in precisions.items()}
    swing = expected + trust * gap
    for i in thirds:
        extra = (contradicted[i] if b[:, i].any() else 1) * (1 - trust) * gap[i]
        swing[i] += extra
        swing[:2] -= extra / 2
    shares = np.maximum(b + swing * h + gain @ y, 0)
    shares /= shares.sum(1, keepdims=True)
    return SimpleNamespace(
        shares=dict(zip(area, shares, strict=True)),
        nation=p @ shares if is_nation else None,
        swing=swing,
        weights=weights,
        covariance=trust * variance + centred - gain @ centred[seen],
    )
