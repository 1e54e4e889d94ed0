"""Made-up respondents, saved in the layouts of Qualtrics, SurveyMonkey and SPSS."""

import csv
from typing import NamedTuple

import numpy as np

from bbcast.elections.presets import bundled

N = 300
STATE_NAMES = [row["name"] for row in bundled("states")]


class Question(NamedTuple):
    name: str
    wording: str
    cells: list  # labels or numbers, with None for a blank
    choices: tuple = ()  # the labels in the order of their codes


def choice(name, wording, choices, seed, asked=None):
    """A question whose earlier choices are the commoner. Only the `asked` answer it."""
    chances = 1 / np.arange(2, len(choices) + 2)
    picks = np.random.default_rng(seed).choice(len(choices), N, p=chances / chances.sum())
    cells = [choices[pick] if asked is None or asked[row] else None for row, pick in enumerate(picks)]
    return Question(name, wording, cells, tuple(choices))


def numbers(name, wording, low, high, seed):
    """Whole numbers, mostly near `high`."""
    draws = np.random.default_rng(seed).triangular(low, high, high + 1, N)
    return Question(name, wording, [int(each) for each in draws])


def boxes(name, wording, options, seed):
    """A constant-sum question."""
    rng = np.random.default_rng(seed)
    leanings = rng.dirichlet([4, 4, *[0.5] * (len(options) - 2)], N)
    shares = np.array([5 * rng.multinomial(20, leaning) for leaning in leanings])
    return [
        Question(f"{name}_{k + 1}", f"{wording} - {option}", shares[:, k].tolist()) for k, option in enumerate(options)
    ]


def weights(name, wording="", seed=99):
    drawn = np.random.default_rng(seed).lognormal(0, 0.5, N)
    return Question(name, wording, (drawn / drawn.mean()).round(5).tolist())


def codes(question):
    if not question.choices:
        return question.cells
    return [None if cell is None else question.choices.index(cell) + 1 for cell in question.cells]


def _write(path, headers, columns):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([*headers, *zip(*columns, strict=True)])
    return path


def plain(folder, questions):
    return _write(folder / "plain.csv", [[each.name for each in questions]], [each.cells for each in questions])


def qualtrics(folder, questions, year=2024, numeric=False):
    def times(hour):
        return [f"{year}-10-{10 + row % 15} {hour}:{row % 60:02}:00" for row in range(N)]

    every = [
        Question("StartDate", "Start Date", times(10)),
        Question("EndDate", "End Date", times(11)),
        Question("Status", "Response Type", [0 if numeric else "IP Address"] * N),
        Question("IPAddress", "IP Address", [f"192.0.2.{row % 9}" for row in range(N)]),
        Question("Progress", "Progress", [100 if row % 20 else 40 for row in range(N)]),
        Question("Duration (in seconds)", "Duration (in seconds)", [100 + row for row in range(N)]),
        Question("Finished", "Finished", [int(row % 20 > 0) if numeric else row % 20 > 0 for row in range(N)]),
        Question("ResponseId", "Response ID", [f"R_{row * 7919:x}" for row in range(N)]),
        Question("RecipientEmail", "Recipient Email", [f"person{row % 5}@example.com" for row in range(N)]),
        *questions,
    ]
    headers = [
        [each.name for each in every],
        [each.wording or each.name for each in every],
        [f'{{"ImportId":"{each.name}"}}' for each in every],
    ]
    return _write(folder / "qualtrics.csv", headers, [codes(each) if numeric else each.cells for each in every])


def survey_monkey(folder, questions, year=2024):
    def times(hour):
        return [f"10/{10 + row % 15}/{year} {hour}:{row % 60:02}:00 AM" for row in range(N)]

    top = ["Respondent ID", "Collector ID", "Start Date", "End Date", "Email Address"]
    second = [""] * len(top)
    columns = [[114 * 10**9 + row for row in range(N)], [4321] * N, times(10), times(11), [None] * N]
    previous = None
    for question in questions:
        wording, _, box = (question.wording or question.name).partition(" - ")
        top.append("" if wording == previous else wording)
        second.append(box or ("Response" if question.choices else "Open-Ended Response" if question.wording else ""))
        columns.append(question.cells)
        previous = wording
    return _write(folder / "monkey.csv", [top, second], columns)


def spss(folder, questions, suffix="sav"):
    import pandas as pd
    import pyreadstat

    frame = pd.DataFrame({each.name: codes(each) for each in questions})
    write = pyreadstat.write_sav if suffix == "sav" else pyreadstat.write_dta
    longest = 255 if suffix == "sav" else 80
    path = folder / f"labelled.{suffix}"
    write(
        frame,
        str(path),
        column_labels=[each.wording[:longest] for each in questions],
        variable_value_labels={each.name: dict(enumerate(each.choices, 1)) for each in questions if each.choices},
    )
    return path
