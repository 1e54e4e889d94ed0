"""Totals, repeated headers and encodings."""

import pytest

import bbcast
from tests.helpers import said

TOP = "state,own_a,own_b\nAisne,60,40\nOise,20,80\n"


def regions(path, **options):
    return bbcast.forecast(path, draws=0, **options)["states"].select("state", "n").rows()


@pytest.mark.parametrize(
    "ending", ["Total,80,120\n", "Somme,80,120\n", "Moyenne,40,60\nSource: us", "\nSum,80,120\nAverage,40,60\n"]
)
def test_a_row_that_holds_a_total_is_skipped(save, ending):
    assert regions(save(TOP + ending), strict=True) == [("Aisne", 1), ("Oise", 1)]


@pytest.mark.parametrize("last", ["Somme,10,90", "Somme,40,60", "Mean,10,90", "Nord,40,60"])
def test_neither_a_name_nor_the_numbers_alone_make_a_total(save, last):
    assert len(regions(save(f"{TOP}{last}\n"))) == 3


def test_somme_keeps_its_population(save):
    population = save("state,adults\nAisne,400000\nOise,600000\nSomme,450000\n", "p.csv")
    national = bbcast.national(save(TOP + "Somme,10,90\n"), population=population, draws=0)["national"]
    assert national["share_a"][0] == pytest.approx((60 * 40 + 20 * 60 + 10 * 45) / 145)


def test_the_same_header_again_is_skipped(save):
    assert regions(save(TOP + "\ufeff" + TOP.upper()), strict=True) == [("AISNE", 2), ("OISE", 2)]


@pytest.mark.parametrize(
    "header", ["state,own_b,own_a", "own_a,own_b,state", "state,own_a,own_c", "State,Own B,Own A", "state,own_x,own_y"]
)
def test_a_second_header_that_differs_is_refused(save, header):
    with pytest.raises(bbcast.BbcastError, match="line 22: a second header"):
        regions(save(TOP + "Oise,20,80\n" * 18 + f"{header}\nNord,10,90\n"))


@pytest.mark.parametrize("encoding", ["cp1250", "utf-16-le", "utf-16-be", "utf-16", "utf-8"])
def test_encodings_that_need_no_option(save, encoding):
    text = "state;own_a;own_b\nŁódzkie;60;40\nŚląskie;30;70\n"
    assert regions(save(text.encode(encoding))) == [("Łódzkie", 1), ("Śląskie", 1)]


def test_any_other_can_be_named(save):
    assert regions(save("state,own_a,own_b\n東京,60,40\n".encode("shift_jis")), encoding="shift_jis") == [("東京", 1)]
    with pytest.raises(bbcast.UsageError, match="has no 'zip'"):
        regions(save(TOP), encoding="zip")


def test_a_file_in_two_encodings_is_refused_and_utf_8_names_the_line(save):
    path = save(("state,own_a,own_b\n" + "Zürich,60,40\n" * 30).encode() + "Zürich,0,100\n".encode("cp1252"))
    with pytest.raises(bbcast.BbcastError, match=r"mixes UTF-8 and .*'Zürich'"):
        regions(path)
    assert "was read as" in said(bbcast.check(path))
    with pytest.raises(bbcast.BbcastError, match="line 32: this line is not valid utf-8"):
        regions(path, encoding="utf-8")


@pytest.mark.parametrize("last", ["Total,20,52.5,47.5", "Avg,2,45,55", "Total (n=10),20,450,550", "Overall,,53,48"])
def test_weighted_and_rounded_means_are_totals_too(save, last):
    path = save("state,weight,own_a,own_b\n" + "North,3,60,40\nSouth,1,30,70\n" * 5 + last + "\n")
    assert regions(path, strict=True) == [("North", 5), ("South", 5)]


def test_a_footnote_under_a_side_tables_total_is_skipped(save):
    population = save("state,adults\nAisne,100\nOise,300\nTotal,400\nSource: census,\n", "p.csv")
    assert bbcast.national(save(TOP), population=population, draws=0)["national"]["share_a"][0] == pytest.approx(30)


@pytest.mark.parametrize("label", ["Sjælland", "Isère", "Skåne", "Østfold", "A Coruña", "Forlì", "½ €5–ÉÉ"])
@pytest.mark.parametrize("rows", [1, 200])
def test_a_few_western_words_are_windows_1252(save, label, rows):
    assert regions(save(("state,own_a,own_b\n" + f"{label},60,40\n" * rows).encode("cp1252"))) == [(label, rows)]


def test_surveymonkeys_second_header_is_skipped_above_labels(save):
    path = save("Respondent ID,Vote?\n,Response\n1,A\n2,B\n")
    book = {"own": {"from": "Vote?", "values": {"A": "a", "B": "b"}}}
    assert regions(path, map=book, strict=True) == [("all", 2)]
