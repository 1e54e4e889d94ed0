"""Any table gives a result or a clean error, and no way of saving one changes its forecast."""

import csv
import gzip
import inspect
import io
import math
from contextlib import suppress

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import bbcast
from bbcast.views.terminal import check, fit, forecast, hidden_voters, national, representativeness
from bbcast.views.terminal.layout import render
from tests.helpers import QUESTIONS, said

COMMANDS = [
    (bbcast.national, national),
    (bbcast.forecast, forecast),
    (bbcast.fit, fit),
    (bbcast.check, check),
    (bbcast.hidden_voters, hidden_voters),
    (bbcast.representativeness, representativeness),
]
JUNK = [
    "",
    " ",
    "NA",
    "inf",
    "-inf",
    "1e999",
    "1e-320",
    "-1",
    "0",
    "1",
    "0.5",
    "7",
    "100",
    "101",
    "45 %",
    "4,5",
    "x",
    '"',
    "\n",
    "=1",
    "[b]",
    "²",
    "Total",
]
USUAL = {
    "state": ["CA", "TX", "texas", "NY"],
    "wave": ["1", "2"],
    "id": [str(number) for number in range(200)],
    "date": ["2020-10-01", "2020-10-02", "2020-10-04"],
    "weight": ["1", "0", "2.5", "1e90"],
    "own_turnout": ["100", "0", "50", ""],
    "social_turnout": ["100", "0", "50"],
    "past_vote": ["dem", "none"],
    "contacts": ["5", ""],
    "age": ["25", "70+"],
    "embarrassed_dem": ["20", "0"],
    "embarrassed_rep": ["30", ""],
    "circle_age_18_29": ["100"],
}
ANSWERS = [["60", "40"], ["40", "55"], ["100", "0"], ["50", "50"], ["", ""]]
OPTIONS = st.fixed_dictionaries(
    {"draws": st.sampled_from([0, 5])},
    optional={
        "election": st.sampled_from(["us-president-2020", "us-president-2028", "us-house-2018"]),
        "every": st.just("2d"),
        "start": st.just("2020-10-02"),
        "weighting": st.sampled_from(["all", "national", "none"]),
        "method": st.sampled_from(["recommended", "own", "baseline"]),
    },
)


@st.composite
def rough_tables(draw):
    names = draw(st.lists(st.sampled_from(list(USUAL)), unique=True))
    questions = draw(st.lists(st.sampled_from(QUESTIONS), unique=True, min_size=1))
    rng = draw(st.randoms(use_true_random=True))
    rows = [names + [f"{question}_{option}" for question in questions for option in ("dem", "rep")]]
    for _ in range(draw(st.integers(0, 25))):
        rows.append(
            [rng.choice(USUAL[name]) for name in names] + [box for _ in questions for box in rng.choice(ANSWERS)]
        )
    for _ in range(draw(st.integers(0, 4))):
        cells = rng.choice(rows)
        cells[rng.randrange(len(cells))] = draw(st.sampled_from(JUNK) | st.text(max_size=3))
    return "".join(",".join(cells) + "\n" for cells in rows).encode(errors="replace")


def assert_result_or_clean_error(path, options):
    for command, view in COMMANDS:
        taken = {name: value for name, value in options.items() if name in inspect.signature(command).parameters}
        with suppress(bbcast.BbcastError):
            result = command(path, **taken)
            for table in result.values():
                assert all(
                    math.isfinite(value) for column in table if column.dtype.is_float() for value in column.drop_nulls()
                )
            assert b"\x1b" not in render(view.view(result))


@given(rough_tables(), OPTIONS)
def test_a_rough_table_gives_a_result_or_a_clean_error(tmp_path, content, options):
    (path := tmp_path / "wave.csv").write_bytes(content)
    assert_result_or_clean_error(path, options)


@given(rough_tables(), st.lists(st.tuples(st.integers(0, 999), st.integers(0, 40), st.binary(max_size=3)), max_size=4))
def test_a_damaged_file_gives_a_result_or_a_clean_error(tmp_path, content, damage):
    for place, lost, found in damage:
        place %= len(content) + 1
        content = content[:place] + found + content[place + lost :]
    (path := tmp_path / "wave.csv").write_bytes(content)
    assert_result_or_clean_error(path, {"draws": 0})


@given(
    st.lists(st.tuples(st.integers(0, 100), st.integers(1, 5)), min_size=10, max_size=30),
    st.lists(
        st.tuples(st.integers(0, 9), st.sampled_from(["x", "-1", "101", "1e999", "=1", "[b]", "²", "Total"])),
        max_size=2,
    ),
)
def test_a_table_with_a_few_broken_answers_gives_the_forecast_of_the_others(tmp_path, people, broken):
    rows = [[dem, 100 - dem, weight] for dem, weight in people]
    for row, cell in broken:
        rows[row][0] = cell
    (path := tmp_path / "wave.csv").write_text(
        "own_dem,own_rep,weight\n" + "".join(f"{a},{b},{c}\n" for a, b, c in rows)
    )
    whole = [row for row in rows if isinstance(row[0], int)]
    expected = sum(dem * weight for dem, _, weight in whole) / sum(weight for *_, weight in whole)
    result = bbcast.forecast(path, draws=0)
    assert result["states"].select("n", "share_dem").row(0) == (len(whole), pytest.approx(expected))
    assert bool(said(result, "warning")) == bool(broken)


PEOPLE = st.lists(
    st.tuples(st.sampled_from(["Åre", "a;b", 'The "Bay"', "x, y"]), st.integers(1, 40), st.integers(0, 1000)),
    min_size=1,
    max_size=20,
)


@given(
    PEOPLE,
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(".,"),
    st.sampled_from([bytes, gzip.compress]),
)
def test_no_dialect_or_format_changes_the_forecast(tmp_path, people, separator, end, encoding, quoting, point, pack):
    rows = [(state, weight / 4, dem / 10, (1000 - dem) / 10) for state, weight, dem in people]
    wave = pl.DataFrame(rows, ["state", "weight", "own_dem", "own_rep"], orient="row")
    out = io.StringIO()
    writer = csv.writer(out, delimiter=separator, lineterminator=end, quoting=quoting)
    writer.writerows([wave.columns, *([state, *(str(x).replace(".", point) for x in rest)] for state, *rest in rows)])
    (tmp_path / "wave1.csv").write_bytes(pack(out.getvalue().encode(encoding)))
    wave.write_parquet(tmp_path / "wave1.parquet")
    wave.write_excel(tmp_path / "wave1.xlsx")
    expected = bbcast.forecast(wave, draws=10)["states"]
    for suffix in ("csv", "parquet", "xlsx"):
        assert_frame_equal(bbcast.forecast(tmp_path / f"wave1.{suffix}", draws=10)["states"], expected)
