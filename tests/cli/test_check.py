import re
import tomllib

import bbcast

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


def test_an_unknown_export_gets_likely_columns_and_a_starter_codebook_that_works(save):
    result = bbcast.check(save(EXPORT))
    keys = ["id", "state", "weight", "own", *["QUESTION1_OPTION"] * 2, *["QUESTION2_OPTION"] * 2]
    assert result["columns"]["read_as"].to_list() == [f"perhaps {key}" for key in keys] + [None]
    starter = result.about["codebook"]
    assert tomllib.loads(starter) == {}
    book = save(re.sub(r"# (own|state|weight) = ", r"\1 = ", starter), "book.toml")
    assert bbcast.forecast(save(EXPORT), map=book)["states"].select("state", "margin").rows() == [
        ("IA", -100),
        ("OH", 100),
    ]


def test_too_many_regions_for_the_default_draws_would_be_refused(save):
    header = "state," + ",".join(f"own_{letter}" for letter in "abcdefgh")
    wave = save(header + "\n" + "".join(f"r{i},30,10,10,10,10,10,10,10\n" for i in range(3000)))
    assert "draws=833 or fewer" in str(bbcast.check(wave).about["refusals"][0])
    assert bbcast.check(wave, draws=833).about["refusals"] == []


def test_the_starter_codebook_goes_by_wording_and_leaves_out_the_undecided(save):
    names = [
        f"% of your {who} - {party}"
        for who in ("state", "contacts")
        for party in ("Democrat", "Republican", "Someone else")
    ]
    rows = ["Biden,Trump,60,40,,50,45,5", "Trump,Biden,55,45,0,50,50,", "Not sure,Did not vote,50,45,5,70,30,0"]
    starter = bbcast.check(save(",".join(["Vote", "2020 vote", *names]) + "\n" + "\n".join(rows) + "\n")).about[
        "codebook"
    ]
    book = tomllib.loads(starter.split("\n", 1)[1].replace("# ", ""))
    assert list(book)[1:] == [
        "own",
        "past_vote",
        *(f"{q}_{o}" for q in ("winner", "social") for o in ("dem", "rep", "other")),
    ]
    assert book["own"]["missing"] == ["Not sure"]
