"""The method written a second time, slowly: a loop per state and scipy's optimiser. Shares nothing with bbcast.

A wave is a frame of clean answers in percent. Everything returned is in fractions, keyed by state.
"""

from types import SimpleNamespace

import numpy as np
from scipy.optimize import minimize

from tests.helpers import QUESTIONS


def people(wave, options):
    """By state, a dict per respondent: each answered question's shares and turnout, and the weight."""
    turnouts = {q: wave[f"{q}_turnout"].mean() for q in QUESTIONS if f"{q}_turnout" in wave.columns}
    states = {}
    for cells in wave.to_dicts():
        person = {"weight": cells.get("weight", 1), "past_vote": cells.get("past_vote"), "turnout": {}}
        for q in QUESTIONS:
            if cells.get(f"{q}_{options[0]}") is not None:
                person[q] = np.array([cells[f"{q}_{option}"] for option in options]) / 100
                turnout = cells.get(f"{q}_turnout")
                person["turnout"][q] = (turnouts.get(q, 100) if turnout is None else turnout) / 100
        if person["turnout"]:
            states.setdefault(cells.get("state", "all"), []).append(person)
    return states


def asked(states):
    return [q for q in QUESTIONS if any(q in person for group in states.values() for person in group)]


def single(group, question, weighted):
    top, bottom = 0, 0
    for person in group:
        if question in person:
            size = ((person["weight"] or 0) if weighted else 1) * person["turnout"][question]
            top, bottom = top + size * person[question], bottom + size
    return top / bottom if bottom > 0 else None


def optimum(x, s, y, own=True, social=True):
    """b and c of the least squares on the triangle, from centred answers."""
    scale = (x**2).sum() + (s**2).sum()

    def loss(slopes):
        left = y - slopes[0] * x - slopes[1] * s
        return (left**2).sum() / scale, -2 * np.array([(left * x).sum(), (left * s).sum()]) / scale

    inside = {"type": "ineq", "fun": lambda slopes: 1 - slopes.sum(), "jac": lambda _: -np.ones(2)}
    bounds = [(0, int(own)), (0, int(social))]
    found = minimize(loss, [0, 0], jac=True, method="SLSQP", bounds=bounds, constraints=inside, tol=1e-16).x
    return np.where(found < 1e-10, 0, found)


def residual(x, s, y, b, c):
    return ((y - b * x - c * s) ** 2).sum()


def complete(states):
    """By state, the answers of those who gave all that were asked, as (question, person, option)."""
    questions, found = asked(states), {}
    for state, group in states.items():
        whole = [person for person in group if all(q in person for q in questions)]
        if whole:
            found[state] = np.array([[person.get(q, 0 * person[questions[0]]) for person in whole] for q in QUESTIONS])
    return found


def centred(answers):
    return answers - answers.mean(axis=1, keepdims=True)


def pool(answers):
    """Every state's centred answers, one below the other, and Σ(n − 1)."""
    together = np.concatenate([centred(each) for each in answers.values()], axis=1)
    return together, together.shape[1] - len(answers)


def fits(states, slopes="state"):
    questions, answers = asked(states), complete(states)
    if "winner" not in questions or len(questions) == 1 or not answers:
        return {}
    used = [q in questions for q in QUESTIONS[:2]]

    def singular(deviations, which=used):
        return np.linalg.matrix_rank(deviations[:2][which].reshape(sum(which), -1), tol=1e-7) < sum(which)

    together, freedom = pool(answers)
    if not singular(together):
        shared = optimum(*together, *used)
    else:
        edges = [optimum(*together, *one) for one in ([True, False], [False, True]) if not singular(together, one)]
        shared = min(edges, key=lambda edge: round(residual(*together, *edge), 9), default=(0, 0))

    found = {}
    for state, each in answers.items():
        n = each.shape[1]
        pooled = slopes == "pooled" or n < 10 or singular(centred(each))
        b, c = shared if pooled else optimum(*centred(each), *used)
        variance = residual(*together, b, c) / max(freedom, 1) if pooled else residual(*centred(each), b, c) / (n - 1)
        x, s, y = each.mean(axis=1)
        a = np.maximum(0, y - b * x - c * s)
        spread = sum(one * (a.sum() - one) for one in a)
        q = min(1, (1 - c) * variance / spread) if spread > 1e-14 and freedom else 1
        found[state] = SimpleNamespace(n=n, b=b, c=c, a=a, q=q, pooled=pooled, weights=mix_weights(b, c, q, n))
    return found


def mix_weights(b, c, q, n):
    k = q + (1 - q) / n
    weights = np.array([b * (1 - k), c * (1 - k), k])
    return weights / weights.sum()


def question_weights(states, slopes="state", params=None):
    """By method and state, the weights on own, social and winner."""
    questions, answers = asked(states), complete(states)
    found = {q: dict.fromkeys(states, np.eye(3)[QUESTIONS.index(q)]) for q in questions}
    if fitted := fits(states, slopes):
        found["bootstrap"] = {state: fit.weights for state, fit in fitted.items()}
    if questions == ["own", "social"]:
        found["fixed"] = dict.fromkeys(answers, np.array([13, 59, 0]) / 72)
    if params is not None:
        earlier = params.drop_nulls("own_slope").select("state", "own_slope", "social_slope", "independent_fraction")
        means = {state: values for state, *values in earlier.group_by("state").mean().rows()}
        usual = np.mean(list(means.values()), axis=0)
        found["frozen"] = {s: mix_weights(*means.get(s, usual), each.shape[1]) for s, each in answers.items()}
    return found


def forecasts(states, weighted, slopes="state", params=None):
    """By method and state, the shares."""
    questions, found = asked(states), {}
    for method, by_state in question_weights(states, slopes, params).items():
        found[method] = {}
        for state, weights in by_state.items():
            parts = {q: single(states[state], q, weighted) for q in ([method] if method in QUESTIONS else questions)}
            if all(part is not None for part in parts.values()):
                found[method][state] = sum(weights[QUESTIONS.index(q)] * part for q, part in parts.items())
    return found


def mean(by_state, adults):
    return np.average(list(by_state.values()), axis=0, weights=[adults[state] for state in by_state])
