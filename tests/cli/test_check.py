import json
import re

import pytest

import bbcast
from tests.helpers import said

UNTIDY = (
    "state,weight,own_dem,own_rep,age,note\n"
    + "CA,1,60,40,,\n" * 7
    + "TX,1,55,40,,\nTX,3,60,40,,\nTX,1,,,,\nTX,1,x,40,,\n"
)
EXPORT = (
    "caseid,Region,wt,Q5,Q6_1,Q6_2,Q7_1,Q7_2,shoe\n"
    + "1,Ohio,1.5,Joe Biden,60,40,55,45,9\n2,Iowa,1,Donald Trump,30,70,50,50,8\n"
)


def test_counts_problems_and_effective_sizes_by_hand(save):
    result = bbcast.check(save(UNTIDY))
    assert result["questions"].rows() == [("wave", "own", 9, 1, 1, 1)]
    assert result["problems"].select("line", "column", "value").rows() == [
        (9, "own_dem + own_rep", "95"),
        (12, "own_dem", "x"),
    ]
    assert result["states"].rows() == [("wave", "CA", 7, 7), ("wave", "TX", 2, 1.6)]
    assert result["columns"]["read_as"].to_list() == [
        "state",
        "weight",
        "own_dem",
        "own_rep",
        "age (not in this forecast)",
        None,
    ]
    assert result.about["refusals"] == []


def test_a_wave_that_would_be_refused_still_gets_its_tables_and_exits_1(cli, save):
    checked = cli("check", save("own_dem,own_rep\n60,40\n5,5\n"))
    assert (checked.returncode, checked.stdout.splitlines()[1]) == (1, "wave,own,1,0,1,0")
    assert "1 of the 2 own answers" in checked.stderr.splitlines()[-1]
    assert cli("check", save(UNTIDY)).returncode == 0


def test_too_many_regions_for_the_default_draws_would_be_refused(save):
    header = "state," + ",".join(f"own_{letter}" for letter in "abcdefgh")
    wave = save(header + "\n" + "".join(f"r{i},30,10,10,10,10,10,10,10\n" for i in range(3000)))
    assert "draws=833 or fewer" in str(bbcast.check(wave).about["refusals"][0])
    assert bbcast.check(wave, draws=833).about["refusals"] == []


def test_an_unknown_export_gets_likely_columns_and_a_draft_that_works(save):
    result = bbcast.check(save(EXPORT))
    assert result["columns"]["read_as"].to_list() == [
        *(f"perhaps {key}" for key in ("id", "state", "weight", "own")),
        *[None] * 5,
    ]
    assert "bbcast.codebook()" in str(result.about["refusals"][0])
    book = save(result.about["codebook"], "book.toml")
    assert bbcast.forecast(save(EXPORT), map=book)["states"].select("state", "margin").rows() == [
        ("IA", -100),
        ("OH", 100),
    ]


def test_a_pipe_without_a_question_is_pointed_to_codebook(cli):
    checked = cli("check", "-", input=EXPORT)
    assert checked.returncode == 1
    assert "bbcast codebook" in checked.stderr.splitlines()[-1]


def test_useful_columns_are_named_until_they_are_mapped_or_ignored(save):
    wave = save(
        "caseid,EndDate,likely_to_vote,vote_2020,lv_weight,own_Harris,own_Trump\n"
        "7,2024-10-01,90,Biden,1.5,60,40\n8,2024-10-02,60,Trump,0.5,30,70\n"
    )

    def unmapped(**book):
        return re.findall(r"(\w+) may be in (\w+)", said(bbcast.check(wave, map=book)))

    assert unmapped(ignore=["lv_weight"], id="caseid") == [("date", "EndDate"), ("past_vote", "vote_2020")]
    assert unmapped(weight="lv_weight", ignore=["vote_2020"]) == [("id", "caseid"), ("date", "EndDate")]
    wave = save("likely_to_vote,own_dem,own_rep\n90,60,40\n60,30,70\n")
    assert unmapped() == [("own_turnout", "likely_to_vote")]


@pytest.mark.parametrize(("encoding", "given"), [("utf-16", None), ("cp1252", None), ("cp1252", "cp1252")])
def test_an_encoding_other_than_utf8_is_named_once(save, encoding, given):
    text = "state,own_a,own_b\nÎle-de-France,60,40\nRhône,30,70\n"
    assert said(bbcast.check(save(text.encode(encoding)), encoding=given)).lower().count("was read as") == 1
    assert "was read as" not in said(bbcast.check(save(text.encode("utf-8-sig"))))


def test_a_name_for_no_option_is_noted(save):
    result = bbcast.check(save(UNTIDY), map={"poll": {"names": {"dem": "Blue", "reps": "Red"}}})
    assert "describes reps, which no question has" in said(result)


def test_the_lead_counts_the_rows_and_json_has_the_fieldwork(cli, save):
    wave = save("date,own_dem,own_rep\n2024-10-03,60,40\n2024-10-01,30,70\n2024-10-02,,\n")
    about = json.loads(cli("check", wave, "--format", "json").stdout)["about"]
    assert about["headline"].startswith("Read 3 rows and used 2. A forecast would run")
    assert (about["first_day"], about["last_day"], about["made_up"]) == ("2024-10-01", "2024-10-03", False)
