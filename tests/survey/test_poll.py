import pytest

from bbcast.elections.presets import aliases
from bbcast.errors import BbcastError
from bbcast.io.problems import Log
from bbcast.settings import Settings
from bbcast.survey.codebook import load_codebook
from bbcast.survey.read import read_survey


def poll_of(table, election=None):
    return load_codebook({"poll": table}, aliases(election)).poll


def test_facts_are_kept_on_one_line():
    poll = poll_of({"Title": "October\n  poll\x1b[2J", "mode": "Online"})
    assert (poll.title, poll.mode, poll.sponsor) == ("October poll?[2J", "Online", "")


def test_a_bloc_matches_in_any_order_and_case():
    poll = poll_of({"names": {"MP + s+V": "The left", "M": "Moderates"}, "colors": {"v+mp+s": "#E00"}})
    assert (poll.name("s+v+mp"), poll.colour("mp+s+v")) == ("The left", "#ee0000")
    assert (poll.name("m+kd"), poll.colour("s")) == ("Moderates+kd", None)
    assert poll.unknown_options(["s", "v", "m"]) == ["mp"]


def test_a_candidate_stands_for_the_party():
    poll = poll_of({"names": {"Harris": "Kamala Harris"}, "colours": {"Trump": "Navy"}}, "us-president-2024")
    assert (poll.name("dem"), poll.colour("rep")) == ("Kamala Harris", "#000080")


def test_spellings_come_from_the_codebook_and_then_the_header(save):
    wave = save("own_SD,Own MP,q3,social_sd,social_mp,social_c\n50,30,20,50,30,20\n")
    layouts = []
    survey = read_survey([wave], Settings(map={"own_C": "q3"}), (), {}, Log(False), layouts)
    poll = survey.codebook.poll.with_headers(layouts)
    assert [poll.name(option) for option in [*survey.options, "sd+c"]] == ["C", "MP", "SD", "SD+C"]


def test_spellings_come_from_values():
    book = load_codebook({"own": {"from": "q", "values": {1: "AfD", 2: {"SPD": 60, "afd": 40}}}}, {})
    assert (book.poll.name("afd"), book.poll.name("spd")) == ("AfD", "SPD")


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("October", "must be a table"),
        ({"title": 2024}, "title must be text"),
        ({"weight": "wt"}, "plain keys above the first"),
        ({"names": ["a"]}, "names must be a table"),
        ({"names": {"s": " "}}, "is empty"),
        ({"names": {"s": "x" * 81}}, "over 80 characters"),
        ({"names": {"s+": "Left"}}, "no option or bloc"),
        ({"names": {"s+v": "Left", "V+S": "Red"}}, "given twice"),
        ({"colours": {"s": "red; display: none"}}, "is no colour"),
        ({"colours": {"s": "#12345"}}, "is no colour"),
    ],
)
def test_a_wrong_table_is_refused(table, cause):
    with pytest.raises(BbcastError, match=f"key poll: .*{cause}"):
        poll_of(table)
