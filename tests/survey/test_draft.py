import re
import tomllib

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bbcast
from tests.helpers import SAMPLES, said
from tests.survey import exports
from tests.survey.exports import STATE_NAMES, Question, boxes, choice, numbers, weights

pytestmark = pytest.mark.filterwarnings("ignore::bbcast.DataWarning")

ELECTION = "us-president-2024"
TICKETS = ["Kamala Harris (Democrat)", "Donald Trump (Republican)"]
VOTED = choice("Q2", "Have you already voted in this election?", ["No", "Yes"], 2)
HAS_VOTED = np.array(VOTED.cells) == "Yes"
INTENTION = choice(
    "Q5",
    "If the election for President were held today, who would you vote for?",
    [*TICKETS, "Jill Stein (Green)", "Someone else", "Not sure", "I would not vote", "Prefer not to say"],
    5,
    ~HAS_VOTED,
)
POLL = [
    choice("Q1", "In which state do you live?", STATE_NAMES, 1),
    VOTED,
    choice("Q3", "For whom did you vote?", [*TICKETS, "Someone else"], 3, HAS_VOTED),
    choice("Q4", "How likely are you to vote?", ["Very likely", "Somewhat likely", "Not at all likely"], 4, ~HAS_VOTED),
    INTENTION,
    choice("Q6", "In the race for the U.S. House, would you vote for", ["The Democrat", "The Republican"], 6),
    choice("Q7", "Who did you vote for in 2020?", ["Joe Biden", "Donald Trump", "Jo Jorgensen", "Did not vote"], 7),
    choice("Q8", "Who do you think will win?", TICKETS, 8),
    choice("Q9", "Do you think of yourself as a", ["Democrat", "Republican", "Independent"], 9),
    *boxes("Q10", "What percent of your social contacts will vote for", ["Harris", "Trump", "Someone else"], 10),
    *boxes("Q11", "What percent of people in your state will vote for", ["Harris", "Trump", "Someone else"], 11),
    numbers("Q12", "How old are you?", 18, 90, 12),
    choice("Q13", "What is your gender?", ["Woman", "Man", "Non-binary"], 13),
    choice("Q14", "Are you of Hispanic or Latino origin?", ["No", "Yes"], 14),
    choice("Q15", "What is your race?", ["White", "Black or African American", "Asian", "Pacific Islander"], 15),
    choice(
        "Q16",
        "What is the highest level of education that you have completed?",
        ["High school graduate", "Some college", "Associate degree", "Bachelor's degree", "Master's degree"],
        16,
    ),
    weights("final_wt"),
]


def switched_on(draft):
    return tomllib.loads(re.sub(r"(?m)^# ", "", draft.about["codebook"]))


def sources(book, key):
    entries = book.get(key, [])
    entries = entries if isinstance(entries, list) else [entries]
    return [entry if isinstance(entry, str) else entry["from"] for entry in entries]


def draft_of(election=None, **columns):
    """The draft for these columns, each repeated to one length."""
    frame = pl.DataFrame({name: np.resize(np.array(cells, object), 60).tolist() for name, cells in columns.items()})
    return bbcast.codebook(frame, election=election)


def book_of(election=None, **columns):
    return draft_of(election, **columns).about["map"]


@pytest.mark.parametrize("election", [ELECTION, None])
@pytest.mark.parametrize("layout", [exports.qualtrics, exports.survey_monkey, exports.spss])
def test_each_layout_gives_the_answers_that_were_put_in(tmp_path, layout, election):
    file = layout(tmp_path, POLL)
    draft = bbcast.codebook(file, election=election)
    wanted = {"state", "weight", "own", "own_turnout", "past_vote", "age", "sex", "race", "education", "degree"}
    assert wanted | {"social_dem", "winner_other"} <= set(draft.about["map"])
    assert [len(sources(draft.about["map"], key)) for key in ("own", "race")] == [2, 2]

    answers = {question.name: np.array(question.cells) for question in POLL}
    vote, weight = np.where(HAS_VOTED, answers["Q3"], answers["Q5"]), answers["final_wt"]
    in_base = ~np.isin(vote, ["I would not vote", "Prefer not to say"])
    expected = {
        ("own", "dem"): np.average(vote[in_base] == TICKETS[0], weights=weight[in_base]),
        ("own", "undecided"): np.average(vote[in_base] == "Not sure", weights=weight[in_base]),
        ("social", "rep"): np.average(answers["Q10_2"], weights=weight) / 100,
        ("winner", "dem"): np.average(answers["Q11_1"], weights=weight) / 100,
    }
    topline = bbcast.topline(file, map=draft.about["map"], election=election)["topline"].filter(base="all")
    for (question, option), share in expected.items():
        assert topline.filter(question=question, option=option)["share"].item() == pytest.approx(100 * share)
    for book in (draft.about["map"], switched_on(draft)):
        assert bbcast.check(file, map=book, election=election, draws=0).about["refusals"] == []


def test_bare_codes_are_found_by_their_wording_but_never_guessed(tmp_path):
    file = exports.qualtrics(tmp_path, POLL[:9], numeric=True)
    draft = bbcast.codebook(file)
    assert set(draft.about["map"]) <= {"id", "date", "ignore", "poll"}
    assert "does not run yet" in said(draft, "warning")
    assert sources(switched_on(draft), "own") == ["Q5"]
    assert bbcast.check(file, map=switched_on(draft), draws=0).about["refusals"] == []


def test_personal_columns_are_never_quoted(tmp_path):
    private = [
        Question("Q20", "Any other comments?", ["Ask Mrs Quill", "Biden", "Trump"] * 100),
        Question("zip", "", ["99501", "99502"] * 150),
        Question("Q21", "", [f"Remark {row % 140}" for row in range(300)]),
        choice("Q22", "Favourite fruit", ["Apple", "Pear"], 1),
    ]
    text = bbcast.codebook(exports.qualtrics(tmp_path, private)).about["codebook"]
    assert "Apple (" in text
    assert not re.search(r"Quill|9950|Remark|example\.com|192\.0", text)


NOW, THEN = ["Harris", "Trump", "Undecided"], ["Biden", "Trump", "Did not vote"]
PARTIES = ["A Democratic candidate", "A Republican candidate"]


@pytest.mark.parametrize(
    ("election", "columns", "own", "past_vote"),
    [
        (None, {"q1": THEN, "q2": NOW}, ["q2"], ["q1"]),
        (ELECTION, {"vote": ["Biden", "Trump"]}, [], ["vote"]),
        (None, {"vote": ["Biden", "Trump"], "date": ["2024-10-20"]}, [], ["vote"]),
        (None, {"vote2020": THEN}, [], ["vote2020"]),
        (None, {"vote2020": ["Biden", "Trump"]}, [], []),
        (ELECTION, {"vote": NOW, "vote16": ["Clinton", "Trump"]}, ["vote"], []),
        (ELECTION, {"vote": NOW, "vote16": ["Clinton", "Trump"], "vote20": THEN}, ["vote"], ["vote20"]),
        (ELECTION, {"senate_vote": PARTIES, "vote_rep": PARTIES}, [], []),
        (ELECTION, {"vote": ["Sherrod Brown (D)", "Bernie Moreno (R)"]}, [], []),
        (None, {"senate_vote": ["Sherrod Brown (D)", "Bernie Moreno (R)"]}, ["senate_vote"], []),
        (None, {"senate_vote": PARTIES, "governor_vote": PARTIES}, [], []),
        ("us-house-2018", {"pres_vote": ["Clinton", "Trump"], "house_vote": PARTIES}, ["house_vote"], []),
        (ELECTION, {"party": ["Democrat", "Republican"], "q1": ["Democrat", "Republican", "Independent"]}, [], []),
        (ELECTION, {"q1": NOW, "q2": NOW}, [], []),
        (
            ELECTION,
            {
                "will_win": NOW,
                "Who are most of your classmates voting for?": NOW,
                "spouse_vote": NOW,
                "trust_economy": NOW,
            },
            [],
            [],
        ),
        (None, {"ideology": ["Liberal", "Conservative", "Moderate"], "vote_method": ["Mail", "Early"]}, [], []),
    ],
)
def test_only_this_elections_vote_is_switched_on(election, columns, own, past_vote):
    book = book_of(election, **columns)
    assert (sources(book, "own"), sources(book, "past_vote")) == (own, past_vote)


def test_another_race_or_year_is_not_even_offered():
    draft = draft_of(ELECTION, senate_vote=PARTIES, vote2020=THEN)
    assert "own" not in switched_on(draft)


def test_each_party_elsewhere_is_its_own_option():
    book = book_of(
        partival=["Socialdemokraterna (S)", "Sverigedemokraterna (SD)", "Annat parti", "Vet ej", "Vill inte svara"],
        vote_last=["Socialdemokraterna (S)", "Sverigedemokraterna (SD)", "Röstade inte"],
        region=["NS", "DK", "NC"],
    )
    assert book["own"]["values"] == {
        "Socialdemokraterna (S)": "S",
        "Sverigedemokraterna (SD)": "SD",
        "Annat parti": "other",
        "Vet ej": "undecided",
    }
    assert book["own"]["missing"] == ["Vill inte svara"]
    assert sorted(book["past_vote"]["values"].values()) == ["S", "SD", "none"]
    assert (book["state"], book["poll"]["names"]["SD"]) == ("region", "Sverigedemokraterna (SD)")
    british = book_of(vote=["The Labour Party", "Liberal Democrats", "Republican Sinn Féin"])["own"]["values"]
    assert sorted(british.values()) == ["Labour", "Liberal_Democrats", "Republican_Sinn_Féin"]


def test_an_answer_in_the_last_row_is_mapped_and_an_unclear_one_warned_of(save):
    file = save("vote\n" + "Harris\nTrump\n" * 3000 + "It depends on the debate\nCornel West\nTorn\n")
    book = bbcast.codebook(file).about["map"]
    assert book["own"]["values"] == {"Harris": "dem", "Trump": "rep", "Cornel West": "other"}
    assert bbcast.check(file, map=book, draws=0)["problems"]["value"].to_list() == ["It depends on the debate", "Torn"]


def test_turnout_never_counts_twice():
    columns = {"vote": NOW, "likely_to_vote": [10, 10, 7, 0, 99], "lv_weight": [0.5, 1.5]}
    assert "own_turnout" not in switched_on(draft_of(**columns))
    book = book_of(**columns, weight=[0.8, 1.2])
    assert book["weight"] == "weight"
    assert book["own_turnout"] == {"from": "likely_to_vote", "scale": 10, "missing": ["99"]}


@pytest.mark.parametrize(
    "columns",
    [
        {"wt_a": [0.5, 1.5], "wt_b": [0.7, 1.3]},
        {"weight_kg": [70, 82]},
        {"birth_state": ["Ohio", "Iowa"]},
        {"inputstate": [1, 2, 4]},
        {"own_home": [0, 1], "social_media": ["Yes", "No"]},
        {"id": [1, 1, 2], "past_vote": ["Yes", "No"], "age": ["18-34", "35+"]},
    ],
)
def test_what_would_be_refused_or_misread_is_ignored(columns):
    draft = draft_of(ELECTION, vote=NOW, **columns)
    assert draft.about["map"]["ignore"] == list(columns)


def test_a_weight_that_the_reader_refuses_stays_on_with_a_warning():
    draft = draft_of(vote=NOW, wt=[400.5] + [1.0] * 59)
    assert draft.about["map"]["weight"] == "wt"
    assert "weight cannot be read from wt" in said(draft, "warning")
    assert "weight cannot be read from wt" in said(draft_of(vote=NOW, wt=["1.5", "#VALUE!"]), "warning")


@pytest.mark.parametrize(
    ("usual", "odd", "missing"),
    [
        ([0.5, 1.5], [9999], ["9999"]),
        ([0.5, 1.5], [99], ["99"]),
        ([0.5, 1.5], [99.9, 8888], ["99.9", "8888"]),
        ([0.5, 1.5], [-9, 998], ["-9", "998"]),
        ([500.5, 1500.5], [999999], ["999999"]),
        ([50.5, 150.5], [99], []),
        ([0.5] * 5 + [400.5], [999], []),
    ],
)
def test_a_draft_lists_as_missing_just_the_weights_that_the_reader_takes_for_codes(usual, odd, missing):
    frame = pl.DataFrame({"vote": NOW * 20, "weight": np.concatenate([odd, np.resize(usual, 60 - len(odd))])})
    book = bbcast.codebook(frame).about["map"]
    assert book["weight"] == ({"from": "weight", "missing": missing} if missing else "weight")
    assert bbcast.check(frame, map=book, draws=0).about["refusals"] == []
    refusals = bbcast.check(frame, map=book | {"weight": "weight"}, draws=0).about["refusals"]
    assert bool(refusals) == bool(missing)


def test_a_weight_found_by_its_values_has_its_codes_listed_too():
    frame = pl.DataFrame({"vote": NOW * 4000, "V9": [99.0, *np.linspace(0.5, 1.5, 11_999)]})
    assert bbcast.codebook(frame).about["map"]["weight"] == {"from": "V9", "missing": ["99"]}


def test_a_fault_in_one_of_our_own_columns_is_not_hidden_by_ignoring_it():
    draft = draft_of(vote=NOW, own_turnout=[0.9, 90.0, 0.5, 50.0])
    assert draft.about["map"]["own_turnout"] == "own_turnout"
    assert "does not run until it is mended" in said(draft, "warning")
    assert book_of(vote=NOW, weights=[1, 2, 3])["weight"] == "weights"


def test_a_bare_code_beside_boxes_is_no_line_to_switch_on(tmp_path):
    file = exports.qualtrics(tmp_path, POLL, numeric=True)
    book = switched_on(bbcast.codebook(file, election=ELECTION))
    assert "own" not in book
    assert bbcast.check(file, map=book, election=ELECTION, draws=0).about["refusals"] == []


def test_dates_that_read_two_ways_stay_a_comment():
    draft = draft_of(vote=NOW, interview_date=["03/10/2024", "04/10/2024", "05/10/2024"])
    assert "date" not in draft.about["map"]
    assert switched_on(draft)["date"] == {"from": "interview_date", "format": "%d/%m/%Y"}


def test_age_bands_are_mapped_only_where_each_lies_in_a_census_band():
    bands = {"Under 30": "18-29", "30 to 39": "30-49", "40-49": "30-49", "50–69": "50-69", "70 or older": "70+"}
    assert book_of(vote=NOW, age_group=list(bands))["age"]["values"] == bands
    assert "age" not in switched_on(draft_of(vote=NOW, age_group=["18-34", "35-64", "65+"]))


def test_odd_text_stays_text():
    labels = ['The "Pirates"\\', "Grüne\x1b[2J", "A\nB = 1", "🌹 Rose"]
    draft = draft_of(**{'vote "x"\n[own]': ["a"], "vote": labels})
    assert set(draft.about["map"]["own"]["values"]) == set(labels)
    assert all(line.isprintable() for line in draft.about["codebook"].split("\n"))


NAMES = ["vote", "Q1", "wt", "weight", "state", "id", "date", "age", "race", "educ", "likely", "own_a", "own_b", "-"]
CELLS = [*NOW, *THEN, None, "", "0", "1", "10", "50", "-9", "0.5", "1e400", "Yes", "Ohio", "03/04/2024", "Male", "?"]


@given(st.dictionaries(st.sampled_from(NAMES), st.lists(st.sampled_from(CELLS), min_size=1, max_size=4), min_size=1))
def test_any_table_gets_a_draft_that_runs_or_says_that_it_does_not(columns):
    frame = pl.DataFrame({name: pl.Series((cells * 12)[:12], dtype=pl.String) for name, cells in columns.items()})
    frame = frame.with_columns(note=pl.lit("x"))
    draft = bbcast.codebook(frame)
    assert "poll" in switched_on(draft)
    if "does not run" not in said(draft, "warning"):
        assert bbcast.check(frame, map=draft.about["map"], draws=0).about["refusals"] == []


def test_a_wave_in_our_own_columns_is_forecast_as_without_a_codebook():
    wave = SAMPLES / "2020" / "wave4.csv"
    book = bbcast.codebook(wave, election="us-president-2020").about["map"]
    with_draft, without = (
        bbcast.forecast(wave, map=each, election="us-president-2020", draws=0) for each in (book, None)
    )
    assert with_draft["states"].equals(without["states"])


def test_the_command_reads_a_pipe_and_never_replaces_a_file(cli, tmp_path):
    export = "vote,wt\nHarris,1.5\nTrump,0.5\n"
    printed = cli("codebook", "-", input=export)
    assert tomllib.loads(printed.stdout)["weight"] == "wt"
    assert cli("codebook", "-", "-o", "poll.toml", input=export).returncode == 0
    assert (tmp_path / "poll.toml").read_text() == printed.stdout
    with pytest.raises(bbcast.BbcastError, match="never replaces"):
        bbcast.codebook(pl.DataFrame({"vote": NOW}), output=tmp_path / "poll.toml")
    assert (tmp_path / "poll.toml").read_text() == printed.stdout


def test_a_draft_goes_into_a_new_folder_but_is_never_named_as_one(tmp_path):
    export = pl.DataFrame({"vote": NOW})
    draft = bbcast.codebook(export, output=tmp_path / "books" / "poll.toml")
    assert (tmp_path / "books" / "poll.toml").read_text() == draft.about["codebook"]
    with pytest.raises(bbcast.BbcastError, match="this is a folder"):
        bbcast.codebook(export, output=tmp_path / "books")


def test_a_yes_to_hispanic_origin_is_understood_in_spanish():
    origin, _ = book_of(vote=NOW, race=["White", "Black"], hispanic=["Sí", "No", "No"])["race"]
    assert origin == {"from": "hispanic", "missing": ["No"], "values": {"Sí": "hispanic"}}


def test_the_real_polls(shared):
    texas = shared / "polls" / "rp2020_tx.csv"
    book = bbcast.codebook(texas, election="us-president-2020").about["map"]
    assert [sources(book, key) for key in ("own", "past_vote", "weight", "own_turnout")] == [
        ["vote_trump_biden"],
        ["vote2016"],
        ["weight"],
        ["lv_already_voted", "lv_plan_vote", "lv_likely"],
    ]
    anes = bbcast.codebook(shared / "polls" / "anes2016.csv").about["map"]
    assert anes == {"id": "V160001", "weight": "V160101", "state": "V161010e", "poll": {}}


REFERENDUM = "How would you vote in the referendum?"


@pytest.mark.parametrize(
    ("name", "meanings"),
    [
        (
            "vote",
            {
                "Harris": "dem",
                "Trump [DO NOT READ]": "rep",
                "(VOL) Ref": "missing",
                "Other (VOL)": "other",
                "Torn between Harris and Trump": "undecided",
                "Neither Harris nor Trump": "missing",
                "Still Making Up My Mind": "undecided",
            },
        ),
        (
            "first_pref_vote",
            {"Labour": "Labour", "Lean Labour": "Labour", "Fine Gael": "Fine_Gael", "Too early to say": "undecided"},
        ),
        ("voto_estimulado", {"Lula": "Lula", "Ciro": "Ciro", "NS/NR": "undecided", "Branco/Nulo": "missing"}),
        ("vote", {"Yes": "yes", "No": "no", "Undecided": "undecided", "Won't vote": "missing"}),
        (
            REFERENDUM,
            {
                "Definitely yes": "yes",
                "Yes, in favour": "yes",
                "Lean no": "no",
                "I would vote no": "no",
                "No opinion": "undecided",
                "No, I would not vote": "missing",
            },
        ),
        ("Should Elbonia be a republic?", {"Yes": "yes", "No": "no", "Would not vote": "missing"}),
        ("Would you vote for or against the bond?", {"For": "For", "Against": "Against", "Not sure": "undecided"}),
        (REFERENDUM, {"Definitely Leave": "Leave", "Probably leave": "Leave", "Remain": "Remain"}),
    ],
)
def test_what_each_answer_stands_for(name, meanings):
    own = book_of(**{name: list(meanings)})["own"]
    assert own["values"] | dict.fromkeys(own.get("missing", []), "missing") == meanings


@pytest.mark.parametrize(
    ("name", "options", "odd"),
    [
        ("vote", ["Harris", "Trump"], "Harris Or Trump"),
        ("sonntagsfrage", ["SPD", "CDU"], "schwanke zwischen mehreren"),
        (REFERENDUM, ["Yes", "No"], "No strong view"),
    ],
)
def test_a_phrase_never_becomes_an_option(name, options, odd):
    assert set(book_of(**{name: options * 15 + [odd]})["own"]["values"]) == set(options)


@pytest.mark.parametrize(
    "columns",
    [
        {"vote": ["Harris", "Trump", "It depends"]},
        {"vote": ["Yes", "No"]},
        {"Do you support the new stadium?": ["Yes", "No", "Not sure"]},
        {"prop12": ["Yes", "No", "Undecided"]},
        {"vote_if_today": ["Ada", "Bea", "Not sure"]},
    ],
)
def test_an_uncertain_vote_is_a_comment_that_runs_once_switched_on(columns):
    draft = draft_of(**columns)
    assert "own" not in draft.about["map"]
    assert sources(switched_on(draft), "own") == list(columns)
    assert "cannot be read" not in draft.about["codebook"]


def test_taking_part_is_not_offered_as_a_side():
    questions = ["Will you vote in the referendum?", "Are you registered to vote?", "Do you plan to vote?"]
    assert "own" not in switched_on(draft_of(**dict.fromkeys(questions, ("Yes", "No"))))
    ways = ["Will you vote in person?", "Are you voting by mail?", "early_vote"]
    assert "own" not in book_of(**dict.fromkeys(ways, ("Yes", "No", "I will not vote")))


def test_bare_codes_that_look_like_a_vote_are_listed_first():
    early, rest = [1] * 5 + [2] * 5 + [3] * 2, [1] * 22 + [2] * 18 + [3] * 5 + [8] * 3
    draft = draft_of(V1=early + [-1] * 48, V2=[-1] * 12 + rest, V3=[1, 2], V4=[1, 2, 3, 4, 5])
    likely, others = draft.about["codebook"].split("Other columns")
    assert re.findall(r"##   (V\d):", likely) == ["V1", "V2"]
    assert "V2: 1 (22), 2 (18), -1 (12), 3 (5), 8 (3)" in likely
    assert "Nobody answered both V1 and V2" in likely
    assert re.findall(r"##   (V\d):", others) == ["V3", "V4"]


def test_codes_with_a_decimal_comma_count_as_answered():
    codes = ["1,0"] * 28 + ["2,0"] * 24 + ["3,0"] * 8
    text = draft_of(V1=codes, V2=codes).about["codebook"]
    assert "V2: 1 (28), 2 (24), 3 (8)" in text
    assert "Nobody answered both" not in text


def test_a_column_of_weeks_is_pointed_out_but_not_mapped():
    draft = draft_of(Week=["Week 1", "Week 2", "Week 3"], own_dem=[60], own_rep=[40])
    assert 'wave = "Week"' in " ".join(draft.about["codebook"].replace("##", "").split())
    assert "wave" not in draft.about["map"]


@pytest.mark.parametrize("name", ["likelihood_0_10", "lv_0_10", "likely_1_10", "Wahlwahrscheinlichkeit"])
def test_a_turnout_scale_is_known_by_its_name(name):
    export = pl.DataFrame({"vote": ["Harris", "Trump"] * 20, name: [10, 9, 10, 3] * 10})
    assert bbcast.codebook(export).about["map"]["own_turnout"] == {"from": name, "scale": 10}


def test_an_austrian_draft_finds_the_past_vote_and_explains_its_minors():
    parties = ["FPÖ", "ÖVP", "SPÖ"] * 20
    export = pl.DataFrame(
        {"Datum": "2026-11-02", "Sonntagsfrage": parties, "Wahl_2024": parties[::-1], "Alter": range(16, 76)}
    )
    draft = bbcast.codebook(export).about
    assert (draft["map"]["own"]["from"], draft["map"]["past_vote"]["from"]) == ("Sonntagsfrage", "Wahl_2024")
    assert "Ages under 18 are in no census band" in draft["codebook"]


def test_two_nominees_of_one_party_do_not_go_by_either_name():
    draft = bbcast.codebook(pl.DataFrame({"vote": ["Biden", "Trump", "Harris", "Trump"] * 10}), election=ELECTION)
    assert draft.about["map"]["poll"]["names"] == {"dem": "Democrat", "rep": "Trump"}


def test_a_rematch_is_offered_as_the_vote_and_not_as_the_past_vote():
    export = pl.DataFrame({"pres_vote": ["Biden", "Trump"] * 20, "vote_2020": ["Biden", "Trump"] * 20})
    draft = bbcast.codebook(export, election=ELECTION).about
    assert draft["map"]["past_vote"]["from"] == "vote_2020"
    assert '# [own]\n# from = "pres_vote"' in draft["codebook"]
