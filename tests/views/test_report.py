import re
from collections import Counter

import numpy as np
import polars as pl
import pytest

import bbcast
from bbcast.elections.presets import state_names
from bbcast.errors import BbcastError
from bbcast.views.report.charts.histogram import bins
from tests.helpers import SAMPLES, STATES, random_wave, row, said
from tests.views.page import own_only, report

ELECTION = "us-president-2020"
PARTIES = ("c", "kd", "l", "m", "mp", "s", "sd", "v")


@pytest.fixture(scope="module")
def sample():
    return report(SAMPLES / "2020", draws=200, election=ELECTION)


def test_the_editors_sections_come_before_the_papers_figures(sample):
    editors = ["The forecast", "The states", "The electoral college", "What people said"]
    assert sample.text_of("h2")[:4] == editors
    assert set(re.findall(r"Figure (\w+) of the paper", sample.text)) == {"1A", "1B", "2", "3", "4", "S2", "S3", "S4"}
    assert "What the bootstrap listens to" in sample.text_of("h3")
    assert set(STATES) <= set(sample.text_of("text"))


def test_the_opening_agrees_with_national(sample):
    national = bbcast.national(SAMPLES / "2020", draws=200, election=ELECTION)
    for name in ("national", "shares", "college", "races", "change"):
        assert sample.result[f"national-{name}"].filter(wave="wave6").equals(national[name].filter(wave="wave6")), name
    trends = (table.filter(method="anchored") for table in (sample.result["national-trend"], national["trend"]))
    assert next(trends).equals(next(trends))
    tipping = national["races"].filter(wave="wave6", method="anchored").row(0, named=True)
    assert f"tipping point is {state_names()[tipping['state']]} ({tipping['p_tipping']:.0%})" in sample.text
    best = row(national["national"], wave="wave6", recommended=True)
    college = national["college"].filter(wave="wave6", method="anchored").sort("p_majority").row(-1, named=True)
    assert sample.text_of("h1") == [f"If held today, Dem leads Rep by {best['margin']:.1f} points"]
    for number in (f"{best['p_lead']:.0%}", f"{college['votes']:.0f}", f"{college['p_majority']:.0%}"):
        assert number in sample.text_of("dd")
    assert f"to Dem +{best['margin_high']:.1f}" in sample.text
    assert "The last move" in sample.text
    assert "poll counts for" in sample.text


def test_the_page_needs_no_network_and_no_script(sample):
    assert not {"script", "link", "img", "image", "iframe"} & {tag for tag, _ in sample.tags}
    assert not re.search(r"https?:|@import|url\([^#]", sample.html)


def test_ids_are_unique_and_every_reference_has_one(sample):
    ids = Counter(sample.attribute("id"))
    assert max(ids.values()) == 1
    references = {*sample.attribute("href"), *(each[4:-1] for each in sample.attribute("clip-path"))}
    assert references <= {f"#{each}" for each in ids}


def test_every_chart_has_a_caption_and_a_description(sample):
    figures = re.findall(r"<figure.*?</figure>", sample.html, re.S)
    assert len(figures) == 16
    assert all("<svg" in each and "<figcaption>" in each for each in figures)
    assert all(attrs["role"] == "img" and attrs["aria-label"] for tag, attrs in sample.tags if tag == "svg")


def test_only_made_up_data_is_labelled_so(sample):
    assert sample.text_of("strong")[0] == "Made-up data."
    assert sample.text_of("title")[0].startswith("Made-up data")
    assert "Made-up" not in report(own_only(random_wave()).drop("state")).html


def test_labels_stay_text():
    labels = ["<script>x</script>", "$x^$ & $y$", 'id="a" url(#b)', "東京", "bell\x07"]
    wave = own_only(random_wave(states=labels, options=("<b>", "$z$")))
    page = report({"<i>one": wave, "$\\two$": wave})
    assert not {"script", "b", "i"} & {tag for tag, _ in page.tags}
    assert {*labels[:4], "<i>one", "$\\two$"} <= set(page.text_of("text")) & set(page.text_of("td"))


def test_the_page_has_no_folders_cells_or_ids(save, tmp_path):
    wave = own_only(random_wave(states=["north", "south"])).with_columns(pl.col("id") + 987654000).cast(pl.String)
    wave[0, "own_dem"], wave[1, "id"] = "my secret", wave[2, "id"]
    file = save(wave.write_csv(), "client files/waves/june.csv")
    save("", "client files/waves/notes.txt")
    results = save("state,dem,rep,green\nnorth,5,4,1\nsouth,4,5,1\n", "client tables/results.csv")
    page = report([file.parent, file], results=results)
    assert "my secret" in said(page.result)
    for private in ("my secret", "987654", "client", tmp_path.name):
        assert private not in page.html
    assert "1 answer left out: the cell is not a number (under own_dem)." in page.text
    assert "notes.txt was left out" in page.text


def test_a_state_poll_leads_with_its_state():
    page = report([random_wave(seed, states=["TX"]) for seed in (1, 2)], election=ELECTION)
    margin = row(page.result["forecast-states"], wave="wave2", method="anchored")["margin"]
    assert f"by {abs(margin):.1f} points" in page.text_of("h1")[0]
    assert all(text in page.text for text in ("today in Texas", "The last move", "Smoothed over the waves"))
    assert "nation" not in page.text + said(page.result)
    assert not {"The states", "The electoral college"} & set(page.text_of("h2"))


def test_a_few_states_get_bars_and_no_national_figure():
    page = report(own_only(random_wave(states=["TX", "OH", "GA"])))
    assert page.text_of("h3") == ["Who leads where", "Own vote"]
    assert "Ohio" in page.text_of("text")
    assert "too few states for a national figure" in page.text


def test_own_intention_in_one_wave_without_an_election():
    page = report(own_only(random_wave()))
    assert page.text_of("h3") == ["Shares of the vote", "The map", "The closest races", "Own vote"]
    assert "Anchored" not in page.text


def test_an_election_to_come_has_a_college_but_no_errors():
    sections = report(random_wave(), election="us-president-2028").text_of("h2")
    assert "The electoral college" in sections
    assert "Against the result" not in sections


def test_without_draws_there_are_no_intervals_or_chances():
    page = report([own_only(random_wave(seed)) for seed in (1, 2)], draws=0, election="us-president-2028")
    assert "cannot be tested without draws" in page.text
    assert not re.search("80% interval|Chance|electoral", page.text)


def test_a_hundred_waves_of_yes_or_no():
    waves = [own_only(random_wave(seed, 30, options=("yes", "no"))).drop("state") for seed in range(100)]
    page = report(waves, draws=0)
    assert page.text_of("h3") == ["The trend", "Own answer"]
    ticks = [text for text in page.text_of("text") if text.startswith("wave")]
    assert ticks[-1] == "wave100"
    assert len(ticks) < 8


def test_eight_parties_lead_with_shares():
    page = report([random_wave(seed, states=["north", "south"], options=PARTIES) for seed in (1, 2)])
    assert page.text_of("h1")[0].startswith("If held today, it is a toss-up: sd has 12.9%, ")
    assert page.text_of("h3")[:3] == ["Shares of the vote", "The trend", "Who leads where"]
    assert set(PARTIES) <= set(page.text_of("text"))


@pytest.mark.parametrize("options", [("yes", "no"), PARTIES[:3]])
def test_thousands_of_regions_are_all_in_the_table_but_few_in_the_charts(options):
    wards = [f"ward {number}" for number in range(2000)]
    page = report(own_only(random_wave(n=4000, states=wards, options=options)), draws=0)
    assert set(wards) <= set(page.text_of("td"))
    assert len(set(wards) & set(page.text_of("text"))) == 12


def test_the_chosen_method_leads_every_section():
    params = bbcast.fit(random_wave(1))["parameters"]
    params = pl.concat([params, params.head(1).with_columns(state=pl.lit("PR"))])
    page = report(random_wave(), election="us-president-2028", method="frozen", params=params)
    assert set(re.findall(r"(?:By|is) the (\w+) forecast", page.text)) == {"frozen"}
    assert "The electoral college" in page.text_of("h2")
    assert page.result["report-problems"]["n"].to_list() == [1]


def test_the_last_wave_may_lack_a_chosen_method():
    waves = [random_wave(1), random_wave(2).drop(pl.selectors.starts_with("own"))]
    assert (
        "By the social-circle forecast in wave2. Each simulation"
        in report(waves, election="us-president-2028", method="own,social").text
    )


def test_a_method_that_the_data_lacks_is_refused():
    with pytest.raises(BbcastError, match="no bootstrap forecast"):
        report(own_only(random_wave()), method="bootstrap")


def test_an_analysis_that_fails_is_left_out_with_a_warning():
    page = report(own_only(random_wave()).drop("state").with_columns(embarrassed_dem=20))
    assert "no hidden-voters figures" in said(page.result, "warning")
    assert "Hidden voters" not in page.text_of("h2")


def test_an_unreadable_age_costs_only_its_own_figures():
    wave = own_only(random_wave()).drop("state").with_columns(age=pl.lit("25-44"))
    page = report(wave)
    assert "Left out age" in said(page.result, "note")
    assert "Who was reached" not in page.text_of("h2")
    assert "25-44" in page.text_of("td")  # a crosstab needs no census bands
    with pytest.raises(BbcastError, match="no known option or level"):
        report(wave, strict=True)


def test_invalid_votes_still_refuse_the_report():
    with pytest.raises(BbcastError, match="own answers in wave1 are invalid"):
        report(random_wave().with_columns(own_dem=500))


def test_no_bin_straddles_the_majority():
    binned = bins(np.arange(100.0, 500), 270)
    assert binned.filter(pl.col("start") >= 270)["percent"].sum() == pytest.approx(100 * 230 / 400)


def test_the_command_reads_stdin_and_writes_the_same_bytes_again(cli, tmp_path):
    wave = random_wave(states=["north", "south"]).write_csv()
    first = cli("report", "-", "-o", "first.html", "--draws", 50, input=wave)
    second = cli("report", "-", "-o", "second.html", "--draws", 50, "--quiet", input=wave)
    assert (first.returncode, first.stdout, first.stderr) == (0, "", "Wrote first.html.\n")
    assert (second.returncode, second.stderr) == (0, "")
    assert (tmp_path / "first.html").read_bytes() == (tmp_path / "second.html").read_bytes()


@pytest.mark.parametrize(
    ("output", "code", "message"),
    [([], 2, "--output"), (["-o", "a.pdf"], 2, "Give FILE.html"), (["-o", "waves/a.html"], 1, "input folder")],
)
def test_the_command_refuses_a_bad_output(cli, save, output, code, message):
    save(random_wave().write_csv(), "waves/wave.csv")
    done = cli("report", "waves", *output)
    assert done.returncode == code
    assert message in done.stderr


@pytest.mark.parametrize("column", ["circle_age_18_34", "embarrassed_often"])
def test_a_stray_optional_column_costs_only_its_own_figures(column):
    result = bbcast.report(random_wave().drop("state").with_columns(pl.lit(50).alias(column)), draws=0)
    assert column in said(result, "note")
    assert result["national-national"].height == 4


def test_a_region_without_a_forecast_leaves_a_report_on_the_other():
    wave = pl.DataFrame({"state": ["CA", "TX"], "own_dem": 60, "own_rep": 40, "own_turnout": [100, 0]})
    page = bbcast.report(wave).about["html"]
    assert ("If held today in California" in page, "<svg" in page) == (True, True)
