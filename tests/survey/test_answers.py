"""The rules for answers, against hand calculations."""

import pytest

import bbcast
from tests.helpers import row, said

FINE = "50,50,0\n" * 9


@pytest.fixture
def own(save):
    def forecast(text, **options):
        result = bbcast.forecast(save(text), draws=0, **options)
        return row(result["states"], method="own"), result

    return forecast


@pytest.mark.parametrize(("boxes", "dem"), [("40,40,0", 50), ("90,30,", 75), ("100,,", 100), ("60,40,20.0000005", 50)])
def test_totals_of_80_to_120_are_rescaled_with_a_note(own, boxes, dem):
    forecast, result = own(f"own_dem,own_rep,own_other\n{boxes}\n")
    assert forecast["share_dem"] == pytest.approx(dem)
    assert "line 2" in said(result, "note")


@pytest.mark.parametrize(
    ("boxes", "reason"),
    [
        ("40,39.9,0", "total"),
        ("60,60.1,0", "total"),
        ("110,0,0", "0 to 100"),
        ("-5,60,45", "0 to 100"),
        ("inf,0,0", "not a number"),
        ("x,50,50", "not a number"),
        ("0.5,0.5,0", "total"),
    ],
)
def test_an_invalid_answer_is_left_out_with_a_warning_or_refused_under_strict(own, boxes, reason):
    text = f"own_dem,own_rep,own_other\n{FINE}{boxes}\n"
    with pytest.warns(bbcast.DataWarning, match=f"1 answer left out: .*{reason}.*line 11"):
        assert own(text)[0]["n"] == 9
    with pytest.raises(bbcast.BbcastError, match=f"line 11, column own_dem.*{reason}"):
        own(text, strict=True)


def test_all_zero_is_unanswered_and_no_problem(own):
    forecast, result = own(f"own_dem,own_rep,own_other\n{FINE}" + "0,0,0\n" * 9, strict=True)
    assert (forecast["n"], result.messages) == (9, [])


def test_over_a_fifth_invalid_is_an_error(own):
    assert own("own_dem,own_rep\n" + "50,50\n" * 8 + "5,5\n" * 2)[0]["n"] == 8
    with pytest.raises(bbcast.BbcastError, match=r"line 9.*3 of the 10 own answers"):
        own("own_dem,own_rep\n" + "50,50\n" * 7 + "5,5\n" * 3)


def test_each_question_has_its_own_unit_and_its_own_respondents(save):
    text = "own_dem,own_rep,social_dem,social_rep\n" + "0.6,0.4,70,30\n" * 9 + "9,9,20,80\n"
    states = bbcast.forecast(save(text), draws=0)["states"]
    assert states.select("method", "n", "share_dem").rows()[:2] == [
        ("own", 9, pytest.approx(60)),
        ("social", 10, pytest.approx(65)),
    ]


@pytest.mark.parametrize(("high", "low"), [("100", "50"), ("1", "0.5"), ("1%", "0.5%")])
def test_a_blank_turnout_takes_the_waves_mean(own, high, low):
    forecast, result = own(f"own_dem,own_rep,own_turnout\n100,0,{high}\n100,0,{low}\n0,100,\n")
    assert forecast["share_rep"] == pytest.approx(100 * 0.75 / 2.25)
    assert "blank turnout" in said(result, "note")


def test_an_invalid_turnout_leaves_its_question_out(own):
    forecast, result = own("own_dem,own_rep,own_turnout\n" + "60,40,0.9\n" * 9 + "0,100,999\n")
    assert (forecast["n"], forecast["share_dem"]) == (9, pytest.approx(60))
    assert "line 11, column own_turnout ('999')" in said(result, "warning")


def test_what_is_blank_throughout_a_wave_was_not_asked_in_it(save):
    text = "wave,own_dem,own_rep,own_turnout,social_dem,social_rep\n1,60,40,,,\n2,60,40,80,50,50\n"
    result = bbcast.forecast(save(text), draws=0)
    assert result["states"].select("wave", "method").rows() == [
        ("1", "own"),
        ("2", "own"),
        ("2", "social"),
        ("2", "fixed"),
    ]
    assert said(result, "warning") == ""


@pytest.mark.parametrize("turnouts", [[1, 5, 3], [10, 7, 2] * 5 + [99], [5, 4, 99] * 5, [0.5, 0.9, 1] * 5 + [55]])
def test_a_turnout_on_an_unknown_scale_is_refused(own, turnouts):
    with pytest.raises(bbcast.BbcastError, match=r"column own_turnout: .*(rating scale|fractions).*scale = TOP"):
        own("own_dem,own_rep,own_turnout\n" + "".join(f"60,40,{turnout}\n" for turnout in turnouts))


def test_who_will_win_is_refused(own):
    with pytest.raises(bbcast.BbcastError, match="who will win"):
        own("own_dem,own_rep,winner_dem,winner_rep\n60,40,100,0\n60,40,0,100\n60,40,55,45\n")


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("own_dem,own_rep,own_home,social_dem,social_rep\n60,40,1,50,50\n", "own_home"),
        ("own_dem,own_rep,social_media\n60,40,3\n", "social_media"),
        ("own_dem,own_rep,own_home\n60,40,1\n100,0,0\n30,70,1\n", "own_home"),
        ("own_dem,own_rep,own_home\n60,40,Yes\n100,0,No\n", "own_home"),
    ],
)
def test_a_stray_column_is_refused_until_a_codebook_ignores_it(own, save, text, column):
    with pytest.raises(bbcast.BbcastError, match=rf'column {column}: .*ignore = \["{column}"\].*options = '):
        own(text)
    assert "share_home" not in own(text, map=save(f'ignore = ["{column}"]', "book.toml"))[0]


def test_a_codebook_admits_an_option_that_one_question_lacks(save):
    wave = save("own_dem,own_rep,own_green,social_dem,social_rep,social_other\n50,40,10,50,45,5\n")
    states = bbcast.forecast(wave, map=save('options = ["dem", "rep", "green"]', "book.toml"), draws=0)["states"]
    assert states.select("share_green", "share_other").rows()[:2] == [(10, 0), (0, 5)]


def test_options_are_ordered_and_the_same_for_the_whole_run(save):
    waves = [
        save("own_other,own_z,own_trump,own_biden\n10,20,30,40\n", "a.csv"),
        save("own_b,own_rep,own_dem\n20,30,50\n", "b.csv"),
    ]
    states = bbcast.forecast(waves, election="us-president-2020", method="own", draws=0)["states"]
    assert states.select("^share_(dem|rep|b|z|other)$").columns == [
        f"share_{each}" for each in ("dem", "rep", "b", "z", "other")
    ]
    assert states.select("share_dem", "share_b", "share_z").rows() == [(40, 0, 20), (50, 20, 0)]


def test_a_bad_weight_keeps_a_row_out_of_weighted_figures_only(own):
    text = "own_dem,own_rep,weight\n" + "100,0,1\n" * 8 + "0,100,\n0,100,-2\n"
    forecast, result = own(text)
    assert (forecast["n"], forecast["share_dem"]) == (8, 100)
    assert "2 rows left out of weighted figures" in said(result, "warning")
    assert own(text, weighting="national")[0]["share_dem"] == pytest.approx(80)


def test_columns_that_the_command_does_not_use_are_not_parsed(own):
    assert own("own_dem,own_rep,age,age,date,embarrassed_x\n60,40,?,?,?,?\n", strict=True)[0]["n"] == 1


def test_over_30_options_are_refused(own):
    with pytest.raises(bbcast.BbcastError, match="over 30 options"):
        own(",".join(f"own_p{i}" for i in range(31)) + "\n100\n")


def test_a_percent_sign_among_fractions_goes_for_its_own_cell(own):
    forecast, _ = own("own_dem,own_rep,own_turnout\n" + "1,0,0.9\n" * 4 + "0.5,0.5,0.9\n50 %,0.5,90%\n", strict=True)
    assert forecast["share_dem"] == pytest.approx(500 / 6)


@pytest.mark.parametrize(
    "text",
    [
        "own_dem;own_rep;weight\n100;0;1.200\n0;100;799,5\n0;100;0,5\n",
        "own_dem\town_rep\tweight\n100\t0\t18,000\n0\t100\t12,000.0\n",
    ],
)
def test_weights_may_run_to_thousands(own, text):
    assert own(text, strict=True)[0]["share_dem"] == pytest.approx(60)


@pytest.mark.parametrize("rows", ["60,39,1\n50,49,1\n", "0.6,0.39,0.01\n0.5,0.49,0.01\n"])
def test_a_percent_sign_takes_the_unit_of_its_question(own, rows):
    assert own(f"own_dem,own_rep,own_other\n{rows}50%,40%,10%\n", strict=True)[0]["share_other"] == pytest.approx(4)


def test_the_shares_decimal_commas_settle_the_weights(own):
    assert own("weight;own_dem;own_rep\n1,500;99,5;0,5\n1;0;100\n")[0]["share_dem"] == pytest.approx(59.7)


def test_a_vanishing_turnout_counts_as_none(own):
    assert own("state,own_dem,own_rep,own_turnout\nA,60,40,1e-320\nB,30,70,1\n")[0]["state"] == "B"
